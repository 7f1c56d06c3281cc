#include "frontend/values/password_fields.h"

#include "frontend/db/secrets.h"
#include "frontend/lowering.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend {

bool isPasswordField(const Step &step, const std::string &field) {
  // The list grows by each name that the field may be given on its way.
  std::vector<std::string> names = {field};
  const auto isKnown = [&](Xml name) {
    return std::ranges::any_of(names, [&](const std::string &known) { return sameName(known, name.text()); });
  };
  for (size_t before = 0; std::exchange(before, names.size()) < names.size();)
    for (const StepNode &node : step.lowering().transformation.steps) {
      if (node.xml["type"].is("Mail") && isKnown(node.xml["auth_password"]))
        return true;
      if (node.xml["type"].is("SelectValues"))
        for (std::string_view tab : {"field", "meta"})
          for (Xml item : node.xml["fields"].all(tab))
            if (!item["rename"].text().empty() && isKnown(item["name"]) && !isKnown(item["rename"]))
              names.push_back(item["rename"].text());
    }
  return false;
}

std::string withheldText(const Step &step, const std::string &field, const std::string &text) {
  if (text.empty() || !isPasswordField(step, field))
    return text;
  const Settings secret = secretSetting(step.lowering().compilation, "PASSWORD_" + field, text);
  return secret.isMissing() || soleVariable(text) ? text : rt::cat("${", secret["secret"].text(), "}");
}

ExprPtr restoredText(const Step &step, const std::string &field, ExprPtr withheld) {
  return isPasswordField(step, field) ? ir::call("withheld_password", {std::move(withheld), ir::options({})})
                                      : withheld;
}

} // namespace ktrc::frontend
