// Credit card validator and Generate random credit card numbers. Each has its own idea of the brands.
#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

/// A prefix is a regular expression.
struct Brand {
  std::string_view name, prefixes;
  /// Any length will do if there is none.
  std::vector<int> lengths;
};

ExprPtr matches(const ExprPtr &text, const std::string &pattern) {
  return ir::call("regex_matches", {text, ir::options({{"pattern", pattern}})});
}

/// The first prefix that fits decides, even if the length then does not.
ExprPtr brandOf(const ExprPtr &number) {
  const Brand brands[] = {{"Switch", "490[35]|4911|4936|6333|6759", {16, 18, 19}},
                          {"Laser", "6304|670[69]|6771", {16, 17, 18, 19}},
                          {"Visa", "4", {13, 16}},
                          {"Mastercard", "5[1-5]", {16}},
                          {"American Express", "3[47]", {15}},
                          {"En Route", "2014|2149", {15}},
                          {"Diner's CLub/Carte Blanche", "3[68]|30[0-5]", {14}},
                          {"Discover", "6011", {16}},
                          {"JCB1", "3", {16}},
                          {"JCB2", "2131|1800", {15}},
                          {"BankCard", "5610", {16}},
                          {"Maestro", "50[13]8|5020|676[13]", {12, 13, 14, 15, 16, 17, 18, 19}},
                          {"Solo", "6334|6767", {16, 18, 19}},
                          {"Airplus", "1[29]2", {}},
                          {"Voyager", "8699", {15}}};
  const ExprPtr none = ir::null(Type::String);
  ExprPtr result = none;
  for (auto brand = std::rbegin(brands); brand != std::rend(brands); ++brand) {
    std::vector<std::string> forms;
    for (const int length : brand->lengths)
      forms.push_back(rt::cat("\\d{", length, "}"));
    const ExprPtr fits = matches(number, forms.empty() ? "\\d+" : rt::join(forms, "|"));
    result = ir::ifElse(matches(number, rt::cat("(?:", brand->prefixes, ").*")),
                        ir::ifElse(fits, ir::string(brand->name), none), result);
  }
  return result;
}

void lowerCreditCardValidator(Step &step) {
  Rows rows = step.input();
  ExprPtr number = ir::coalesce(valueAs(step, rows[step["fieldname"]], Type::String), ir::string(""));
  if (step["onlydigits"].flag())
    number = ir::call("keep_digits", {number});
  Assignments work;
  number = work.define("number", number);
  step.applyOrReject(rows, std::move(work), "CreditCardValidator001", ir::string(step["resultfieldname"].text()));
  const ExprPtr isValid = step.compute(rows, "valid", ir::call("has_luhn_digit", {number}));
  const ExprPtr none = ir::null(Type::String);
  step.add(rows, {newFieldName(step, step["resultfieldname"]), Type::Boolean}, isValid);
  if (std::string name = step.bind(step["cardtype"].text()); !name.empty())
    step.add(rows, {std::move(name)}, ir::ifElse(isValid, brandOf(number), none));
  if (std::string name = step.bind(step["notvalidmsg"].text()); !name.empty())
    step.add(rows, {std::move(name)},
             ir::ifElse(isValid, none,
                        ir::ifElse(matches(number, "\\d+"), ir::string("the check digit is wrong"),
                                   ir::string("the number is empty or has other characters than digits"))));
  step.output(rows);
}

/// A name that is not known stands for the first.
Brand generatedBrand(Xml name) {
  const Brand brands[] = {{"American Express", "34|37", {15}},
                          {"Airplus", "122|192", {}},
                          {"BankCard", "56", {16}},
                          {"Diners", "300|301|302|303|36|38", {14}},
                          {"Discover", "6011", {16}},
                          {"En Route", "2014|2149", {15}},
                          {"JCB1", "1800|2100", {15}},
                          {"JCB2", "3088|3096|3112|3158|3337|3528", {16}},
                          {"Laser", "6304|6706|6709|6771", {16, 17, 18, 19}},
                          {"Maestro", "5020|6", {16}},
                          {"MasterCard", "51|52|53|54|55", {16}},
                          {"Solo", "6334|6767", {16, 18, 19}},
                          {"Switch", "4903|4905|4911|4936|564182|633110|6333|6759", {16, 18, 19}},
                          {"Visa", "4|40240071|4485|4532|4539|4556|4716|4916|4929", {13, 16}},
                          {"Voyager", "8699", {15}}};
  const Brand *brand = std::ranges::find_if(brands, [&](const Brand &each) { return name.is(each.name); });
  return brand == std::end(brands) ? brands[0] : *brand;
}

Rows generateNumbers(Step &step, Xml field) {
  const Brand brand = generatedBrand(field["cctype"]);
  const int64_t length = rt::toInteger(step.bind(field["cclen"].text())).value_or(-1);
  const int64_t count = rt::toInteger(step.bind(field["ccsize"].text())).value_or(-1);
  if (brand.lengths.empty() ? length < 4 || length > 1000 : !std::ranges::contains(brand.lengths, length))
    field["cclen"].fail(rt::cat("no number of ", brand.name, " has this length"));
  if (count < 0)
    field["ccsize"].fail("the count of numbers must be a whole number, and not negative");
  Rows rows = step.repeat(count);
  step.add(rows, {newFieldName(step, step["cardNumberFieldName"])},
           ir::call("random_card_number", {ir::string(brand.prefixes), ir::integer(length)}));
  if (const std::string &name = step["cardTypeFieldName"].text(); !name.empty())
    step.add(rows, {name}, textOrNull(field["cctype"].text()));
  Format format = defaultFormat(step, Type::Integer);
  format.length = 10;
  if (const std::string &name = step["cardLengthFieldName"].text(); !name.empty())
    step.add(rows, {name, Type::Integer, format}, ir::integer(length));
  return rows;
}

void lowerRandomCardNumbers(Step &step) {
  std::vector<Rows> parts;
  for (Xml field : step["fields"].all("field"))
    parts.push_back(generateNumbers(step, field));
  if (parts.empty())
    step["fields"].fail("no type of card is listed");
  step.output(step.merge(std::move(parts)));
}

} // namespace

KTRC_STEP("CreditCardValidator", lowerCreditCardValidator, Stateless);
KTRC_STEP("RandomCCNumberGenerator", lowerRandomCardNumbers, RunsWithoutRows);

} // namespace ktrc::frontend
