#include "frontend/values/password_fields.h"

#include "frontend/db/secrets.h"
#include "frontend/lowering.h"

#include <algorithm>

namespace ktrc::frontend {

bool isPasswordField(const Step &step, const std::string &field) {
  return std::ranges::any_of(step.lowering().transformation.steps, [&](const StepNode &node) {
    return node.xml["type"].is("Mail") && sameName(node.xml["auth_password"].text(), field);
  });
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
