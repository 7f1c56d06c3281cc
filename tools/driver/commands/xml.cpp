// `ktrc xml`: what Spoon's "Get XPath nodes" and "Get fields" buttons do.
#include "frontend/rows.h"
#include "runtime/base/files.h"
#include "tools/driver/commands.h"
#include "tools/driver/inspect/text.h"
#include "tools/driver/inspect/xml_outline.h"

#include <algorithm>

namespace ktrc::driver {
namespace {

using rt::cat;
using Node = XmlOutline::Node;

struct Field {
  std::string name, xpath;
  const Node *node;
};

void collectElements(const Node &parent, std::vector<const Node *> &elements) {
  for (const Node &child : parent.children)
    if (!child.isAttribute()) {
      elements.push_back(&child);
      collectElements(child, elements);
    }
}

/// Without a path, the commonest element that repeats and holds more than a text.
const Node &findLoop(const std::vector<const Node *> &elements, const std::optional<std::string> &path) {
  if (!path)
    return *std::ranges::max(elements, {}, [](const Node *node) {
      return std::tuple(node->repeats && !node->children.empty(), node->repeats, node->count);
    });
  std::vector<std::string> paths;
  for (const Node *element : elements)
    if (paths.emplace_back(element->path()) == (path->starts_with('/') ? *path : "/" + *path))
      return *element;
  throw UsageError("the document has no element at ", rt::quote(*path), ir::suggestion(*path, paths));
}

class FieldFinder {
public:
  /// Those below the loop node, then what its ancestors hold once.
  std::vector<Field> find(const Node &loop) {
    if (!loop.values.example().empty())
      add(loop, ".");
    addBelow(loop, "", nullptr);
    std::string up;
    for (const Node *node = &loop; node->parent->parent; node = node->parent)
      addBelow(*node->parent, up += "../", node);
    return std::move(fields_);
  }

private:
  void addBelow(const Node &parent, const std::string &prefix, const Node *towardsLoop) {
    for (const Node &child : parent.children) {
      if (towardsLoop && (&child == towardsLoop || child.repeats))
        continue;
      const std::string xpath = cat(prefix, child.name, child.repeats ? "[1]" : "");
      if (child.children.empty() || !child.values.example().empty())
        add(child, xpath);
      addBelow(child, xpath + "/", towardsLoop);
    }
  }

  static std::string bareName(const Node &node) { return node.name.substr(node.name.find_last_of("@:") + 1); }

  void add(const Node &node, std::string xpath) {
    const std::string own = bareName(node);
    names_.append({names_.find(own) ? cat(bareName(*node.parent), "_", own) : own});
    fields_.push_back({names_.columns.back().name, std::move(xpath), &node});
  }

  frontend::Rows names_;
  std::vector<Field> fields_;
};

std::string tag(std::string_view name, std::string_view text) {
  return cat("<", name, ">", escapedMarkup(text), "</", name, ">");
}

/// In the form of Spoon's clipboard.
std::string asStep(const std::string &file, const Node &loop, const std::vector<Field> &fields, bool hasNamespaces) {
  std::string list;
  for (const Field &field : fields) {
    const TypeGuess &guess = field.node->values;
    list += cat("        <field>\n          ", tag("name", field.name), tag("xpath", field.xpath),
                tag("element_type", field.node->isAttribute() ? "attribute" : "node"), "\n          ",
                tag("type", rt::typeName(guess.type())), tag("format", guess.mask()),
                guess.mask().starts_with('0') ? tag("decimal", ".") + tag("group", ",") : "",
                tag("trim_type", guess.type() == rt::Type::String ? "none" : "both"), tag("repeat", "N"),
                "\n        </field>\n");
  }
  const bool isUrl = file.find(':') < file.find('/');
  return cat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<transformation-steps>\n  <steps>\n    <step>\n"
             "      <name>Get data from XML</name>\n      <type>getXMLData</type>\n      ",
             tag("namespaceaware", hasNamespaces ? "Y" : "N"), "\n      <file>",
             tag("name", file == "-" ? "${FILE}"
                         : isUrl     ? file
                                     : rt::absolutePath(file)),
             "<filemask/><file_required>Y</file_required></file>\n      ", tag("loopxpath", loop.path()),
             "\n      <fields>\n", list,
             "      </fields>\n      <GUI><xloc>96</xloc><yloc>96</yloc><draw>Y</draw></GUI>\n"
             "    </step>\n  </steps>\n  <order/>\n</transformation-steps>\n");
}

std::string asTable(const Node &loop, const std::vector<Field> &fields) {
  constexpr size_t widestExample = 40;
  Table table{.head = {{"Name", "XPath", "Type", "Format", "Example"}}};
  for (const Field &field : fields) {
    const TypeGuess &guess = field.node->values;
    table.body.push_back({field.name, field.xpath, std::string(rt::typeName(guess.type())), guess.mask(),
                          printable(guess.example(), widestExample)});
  }
  return cat("Loop XPath ", printable(loop.path()), ", ", loop.count, loop.count == 1 ? " row" : " rows", "\n\n",
             table.render());
}

int xml(rt::Arguments &arguments) {
  const bool listsPaths = arguments.takeFlag("paths");
  if (!listsPaths && !arguments.takeFlag("fields"))
    throw UsageError("ktrc xml takes paths or fields");
  std::optional<std::string> loopPath;
  bool printsStep = false;
  const CommandLine command(arguments, [&] {
    return !listsPaths && (takeOption(arguments, "--loop", loopPath) || takeFlag(arguments, "--step", printsStep));
  });

  std::optional<XmlOutline> outline;
  try {
    outline.emplace(command.file, command.options);
  } catch (const rt::Error &error) {
    throw ir::CompileError{{ir::Diagnostic::Error, {}, error.what(), rt::CannotLoad}};
  }
  std::vector<const Node *> elements;
  collectElements(outline->document, elements);
  if (listsPaths) {
    Table table{.alignsRight = {true}};
    for (const Node *element : elements)
      table.body.push_back({cat(element->count), element->path()});
    printOut(table.render());
  } else {
    const Node &loop = findLoop(elements, loopPath);
    const std::vector<Field> fields = FieldFinder().find(loop);
    printOut(printsStep ? asStep(command.file, loop, fields, outline->hasNamespaces) : asTable(loop, fields));
  }
  return rt::Success;
}

[[maybe_unused]] const bool registered =
    registerCommand({"xml", xml, "paths|fields FILE [--loop XPATH] [--step]",
                     "list the loop XPaths of an XML document, or the fields under one",
                     "ktrc xml paths countries.xml\n"
                     "ktrc xml fields countries.xml --loop /world/country/language\n"
                     "ktrc xml fields countries.xml --step | ktrc preview -"});

} // namespace
} // namespace ktrc::driver
