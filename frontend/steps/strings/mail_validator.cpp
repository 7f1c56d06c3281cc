#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

/// RFC 822's address, in ASCII. Its domain is four numbers in brackets, or ends with a label of letters.
static std::string addressPattern() {
  const std::string_view letter = R"([!#-&*+\-/-9=?A-Z^-~])", byte = R"((25[0-5]|2[0-4]\d|[01]?\d?\d))";
  const std::string word = rt::cat("((", letter, R"(|')++|"[\x00-!#-\x7F]*+"))");
  return rt::cat(R"(\s*)", word, R"((\.)", word, ")*+@((", letter, R"(++\.)+[a-zA-Z]{2,}\s*|\[()", byte, R"(\.){3})",
                 byte, R"(\]))");
}

static void lowerMailValidator(Step &step) {
  if (step["smtpCheck"].flag())
    step.notSupported(step["smtpCheck"], "the check by SMTP");
  Rows rows = step.input();
  const ExprPtr address =
      step.compute(rows, "address", ir::call("null_if_empty", {valueAs(step, rows[step["emailfield"]], Type::String)}));
  const ExprPtr matches = ir::call("regex_matches", {address, ir::options({{"pattern", addressPattern()}})});
  const ExprPtr isValid = step.compute(rows, "valid", ir::coalesce(matches, ir::boolean(false)));

  const auto wording = [&](Xml text) {
    if (text.text().empty())
      text.fail("the result is a String, but its text is empty");
    return step.expand(text.text());
  };
  const std::string name = newFieldName(step, step["resultfieldname"]);
  if (step["ResultAsString"].flag())
    step.add(rows, {name, Type::String, {.length = 100}},
             ir::ifElse(isValid, wording(step["emailValideMsg"]), wording(step["emailNotValideMsg"])));
  else
    step.add(rows, {name, Type::Boolean}, isValid);
  if (std::string errors = step.bind(step["errorsFieldName"].text()); !errors.empty()) {
    const ExprPtr problem = ir::ifElse(ir::isNull(address), ir::string("Email address is empty!"),
                                       ir::concat({ir::string("Malformed address "), address, ir::string("!")}));
    step.add(rows, {std::move(errors), Type::String, {.length = 100}},
             ir::ifElse(isValid, ir::null(Type::String), problem));
  }
  step.output(rows);
}

KTRC_STEP("MailValidator", lowerMailValidator, Stateless);

} // namespace ktrc::frontend
