#include "runtime/xml/tree/evaluator.h"

#include "runtime/text/unicode.h"
#include "runtime/xml/numbers.h"

#include <libxml/xpathInternals.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace ktrc::rt::xml {

using Result = Evaluator::Result;

static std::string take(xmlChar *owned) {
  std::string text(textOf(owned));
  xmlFree(owned);
  return text;
}

std::span<xmlNode *> nodesOf(const xmlXPathObject &value) {
  const xmlNodeSet *set = value.type == XPATH_NODESET ? value.nodesetval : nullptr;
  return set ? std::span(set->nodeTab, set->nodeNr) : std::span<xmlNode *>();
}

/// The shortest digits, without an exponent.
static std::string stringOf(double number) {
  if (!std::isfinite(number))
    return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
  char digits[400];
  if (std::abs(number) < 1e15)
    return {digits, std::to_chars(digits, std::end(digits), number + 0.0, std::chars_format::fixed).ptr};
  // In fixed notation a large number would get its exact digits.
  std::string text(digits, std::to_chars(digits, std::end(digits), number, std::chars_format::scientific).ptr);
  const size_t mark = text.find('e'), point = (number < 0) + 1 + toInteger(text.substr(mark + 2)).value_or(0);
  text.resize(mark);
  std::erase(text, '.');
  return text.size() > point ? text.insert(point, ".") : text.append(point - text.size(), '0');
}

std::string stringOf(xmlXPathObject &value) {
  return value.type == XPATH_NUMBER ? stringOf(value.floatval) : take(xmlXPathCastToString(&value));
}

/// One for each node, or else just one.
static std::vector<double> numbersOf(xmlXPathObject &value) {
  if (value.type != XPATH_NODESET)
    return {value.type == XPATH_STRING ? numberOf(stringOf(value)) : xmlXPathCastToNumber(&value)};
  std::vector<double> numbers;
  for (xmlNode *node : nodesOf(value))
    numbers.push_back(numberOf(take(xmlXPathCastNodeToString(node))));
  return numbers;
}

using Arguments = std::span<const Result>;

static xmlXPathObject *newString(Text text) {
  return xmlXPathWrapString(xmlStrndup(charactersOf(text.empty() ? "" : text.data()), static_cast<int>(text.size())));
}

static xmlXPathObject *string(Arguments arguments) { return newString(stringOf(*arguments[0])); }

static xmlXPathObject *number(Arguments arguments) {
  xmlXPathObject &value = *arguments[0];
  return xmlXPathNewFloat(value.type == XPATH_NODESET ? numberOf(stringOf(value)) : numbersOf(value).front());
}

static xmlXPathObject *sum(Arguments arguments) {
  const std::vector<double> numbers = numbersOf(*arguments[0]);
  return xmlXPathNewFloat(std::accumulate(numbers.begin(), numbers.end(), 0.0));
}

static xmlXPathObject *compareNumbers(Arguments arguments) {
  const Text op = textOf(arguments[1]->stringval);
  const auto holds = [op](double a, double b) { return compares(a, op, b); };
  const std::vector<double> left = numbersOf(*arguments[0]), right = numbersOf(*arguments[2]);
  return xmlXPathNewBoolean(std::ranges::find_first_of(left, right, holds) != left.end());
}

static xmlXPathObject *endsWith(Arguments arguments) {
  return xmlXPathNewBoolean(stringOf(*arguments[0]).ends_with(stringOf(*arguments[1])));
}

template <void (*Append)(TextBuilder &, Text)>
static xmlXPathObject *changeCase(Arguments arguments) {
  TextBuilder out;
  Append(out, stringOf(*arguments[0]));
  return newString(out.current());
}

/// The frontend has checked the number of arguments. None means the context node.
template <xmlXPathObject *(*Function)(Arguments)>
static void call(xmlXPathParserContext *parser, int count) noexcept {
  std::array<Result, 3> arguments;
  for (int i = count; i-- > 0;)
    arguments[i].reset(valuePop(parser));
  if (count == 0)
    arguments[0].reset(xmlXPathNewNodeSet(parser->context->node));
  try {
    for (int i = 0; i < std::max(count, 1); ++i)
      allocated(arguments[i].get());
    valuePush(parser, Function(arguments));
  } catch (const std::bad_alloc &) {
    xmlXPathErr(parser, XPATH_MEMORY_ERROR);
  }
}

Evaluator::Evaluator(const std::vector<std::string> &paths) : context_(allocated(xmlXPathNewContext(nullptr))) {
  context_->error = [](void *, xmlError *) {};
  static constexpr std::pair<const char *, xmlXPathFunction> functions[] = {
      {"string", call<string>},
      {"number", call<number>},
      {"sum", call<sum>},
      {"compare-numbers", call<compareNumbers>},
      {"ends-with", call<endsWith>},
      {"upper-case", call<changeCase<appendUpperCase>>},
      {"lower-case", call<changeCase<appendLowerCase>>}};
  for (auto [name, function] : functions) {
    xmlXPathRegisterFunc(context_.get(), charactersOf(name), nullptr);
    xmlXPathRegisterFunc(context_.get(), charactersOf(name), function);
  }
  xmlXPathContextSetCache(context_.get(), 1, -1, 0);
  for (const std::string &path : paths)
    if (!paths_.emplace_back(xmlXPathCtxtCompile(context_.get(), charactersOf(path.empty() ? "." : path.c_str()))))
      throw Error("the XPath ", quote(path), " is not valid");
}

void Evaluator::useAllPrefixes(const Tree &tree) {
  for (const auto &[prefix, uri] : tree.prefixes())
    xmlXPathRegisterNs(context_.get(), charactersOf(prefix.c_str()), charactersOf(uri.c_str()));
}

void Evaluator::usePrefixesAt(const xmlNode *node) {
  namespaces_.clear();
  for (; node && node->type != XML_NAMESPACE_DECL; node = node->parent)
    for (xmlNs *space = node->type == XML_ELEMENT_NODE ? node->nsDef : nullptr; space; space = space->next)
      namespaces_.push_back(space);
  context_->namespaces = namespaces_.data();
  context_->nsNr = static_cast<int>(namespaces_.size());
}

void Evaluator::setVariable(const std::string &name, const std::string &value) {
  xmlXPathRegisterVariable(context_.get(), charactersOf(name.c_str()), newString(value));
}

Result Evaluator::evaluate(size_t path, xmlDoc &document, xmlNode *context) {
  context_->doc = &document;
  context_->node = context;
  // As in PDI, position() and last() do not see the loop.
  context_->proximityPosition = 0;
  context_->contextSize = 1;
  Result result(xmlXPathCompiledEval(paths_[path].get(), context_.get()));
  if (!result)
    throw Malformed(Tree::offsetOf(*context), context_->lastError.code == XML_XPATH_UNDEF_PREFIX_ERROR
                                                  ? "a path uses a prefix that is not declared there"
                                                  : "a path needs more memory or more nodes than libxml2 allows");
  return result;
}

} // namespace ktrc::rt::xml
