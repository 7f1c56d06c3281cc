#include "runtime/yaml/document.h"

#include "runtime/base/error.h"

#include <algorithm>
#include <deque>
#include <map>
#include <yaml.h>

namespace ktrc::rt::yaml {
namespace {

constexpr Text standardTag = "tag:yaml.org,2002:";

Text textOf(const yaml_char_t *text) { return text ? reinterpret_cast<const char *>(text) : ""; }

struct Event : yaml_event_t {
  explicit Event(yaml_parser_t &parser) {
    if (!yaml_parser_parse(&parser, this))
      throw Error("line ", parser.problem_mark.line + 1, ": ", parser.problem ? parser.problem : "out of memory");
  }
  Event(const Event &) = delete;
  ~Event() { yaml_event_delete(this); }

  [[noreturn]] void fail(Text problem) const { throw Error("line ", start_mark.line + 1, ": ", problem); }
};

class Loader {
public:
  explicit Loader(std::string_view bytes) : heaviest_((size_t{8} << 20) + 16 * bytes.size()) {
    if (!yaml_parser_initialize(&parser_))
      throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char *>(bytes.data()), bytes.size());
  }
  Loader(const Loader &) = delete;
  ~Loader() { yaml_parser_delete(&parser_); }

  /// It lasts until the next call. Null after the last.
  const Node *nextDocument() {
    nodes_.clear();
    anchors_.clear();
    for (;;) {
      const Event event(parser_);
      if (event.type == YAML_STREAM_END_EVENT)
        return nullptr;
      if (event.type == YAML_DOCUMENT_START_EVENT)
        return nextNode(0);
    }
  }

private:
  static constexpr size_t deepest = 200;

  /// Null at the end of a collection.
  const Node *nextNode(size_t depth) {
    const Event event(parser_);
    switch (event.type) {
    case YAML_ALIAS_EVENT:
      if (const auto known = anchors_.find(textOf(event.data.alias.anchor)); known != anchors_.end())
        return known->second;
      event.fail(cat("the alias ", quote(textOf(event.data.alias.anchor)), " names no earlier, complete node"));
    case YAML_SCALAR_EVENT:
      return keep(event, event.data.scalar.anchor, scalar(event));
    case YAML_SEQUENCE_START_EVENT:
      return keep(event, event.data.sequence_start.anchor, collection(event, Node::List, depth));
    case YAML_MAPPING_START_EVENT:
      return keep(event, event.data.mapping_start.anchor, merged(collection(event, Node::Map, depth)));
    default:
      return nullptr;
    }
  }

  static Node scalar(const Event &event) {
    const auto &scalar = event.data.scalar;
    const Text text(reinterpret_cast<const char *>(scalar.value), scalar.length), tag = textOf(scalar.tag);
    const Text type = tag.starts_with(standardTag) ? tag.substr(standardTag.size()) : tag;
    if (tag.empty() ? scalar.style != YAML_PLAIN_SCALAR_STYLE : type == "str" || type == "!")
      return {Node::String, std::string(text)};
    if (!tag.empty() && type != "int" && type != "float" && type != "bool" && type != "null" && type != "timestamp")
      event.fail(cat("the tag ", quote(tag), " is not supported"));
    return resolve(text);
  }

  Node collection(const Event &event, Node::Kind kind, size_t depth) {
    Node node{kind};
    while (depth < deepest && node.depth <= deepest) {
      const Node *item = nextNode(depth + 1);
      if (!item)
        return node;
      node.items.push_back(item);
      node.depth = std::max(node.depth, item->depth + 1);
      if ((node.weight += item->weight) > heaviest_)
        event.fail("aliases make the document too large");
    }
    event.fail(cat("the document nests more than ", deepest, " deep"));
  }

  /// Replaces each `<<` by the entries of the maps that it names. A repeated key keeps its first place.
  static Node merged(Node map) {
    std::vector<const Node *> entries;
    std::map<std::pair<Node::Kind, Text>, size_t> places;
    const auto add = [&](const Node *key, const Node *value, bool replaces) {
      const auto [place, isNew] = places.emplace(std::pair(key->kind, Text(key->text)), entries.size());
      if (isNew || key->kind >= Node::List)
        entries.insert(entries.end(), {key, value});
      else if (replaces)
        entries[place->second + 1] = value;
    };
    for (size_t at = 0; at < map.items.size(); at += 2) {
      const Node *key = map.items[at], *value = map.items[at + 1];
      if (key->text != "<<" || value->kind < Node::List) {
        add(key, value, true);
        continue;
      }
      for (const Node *other : value->kind == Node::List ? value->items : std::vector{value}) {
        if (other->kind != Node::Map)
          throw Error("line ", key->line, ": only a map can be merged into a map");
        for (size_t index = 0; index < other->items.size(); index += 2)
          add(other->items[index], other->items[index + 1], false);
      }
    }
    map.items = std::move(entries);
    return map;
  }

  const Node *keep(const Event &event, const yaml_char_t *anchor, Node node) {
    node.weight += node.text.size();
    node.line = event.start_mark.line + 1;
    const Node *kept = &nodes_.emplace_back(std::move(node));
    if (anchor)
      anchors_[std::string(textOf(anchor))] = kept;
    return kept;
  }

  const size_t heaviest_;
  yaml_parser_t parser_{};
  std::deque<Node> nodes_;
  std::map<std::string, const Node *, std::less<>> anchors_;
};

class Dumper {
public:
  explicit Dumper(std::string &out) {
    if (!yaml_emitter_initialize(&emitter_))
      throw std::bad_alloc();
    const auto write = [](void *text, unsigned char *bytes, size_t size) {
      static_cast<std::string *>(text)->append(reinterpret_cast<char *>(bytes), size);
      return 1;
    };
    yaml_emitter_set_output(&emitter_, write, &out);
    yaml_emitter_set_unicode(&emitter_, true);
  }
  Dumper(const Dumper &) = delete;
  ~Dumper() { yaml_emitter_delete(&emitter_); }

  void document(const Node &root) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, true));
    node(root);
    emit(yaml_document_end_event_initialize(&event_, true));
    emit(yaml_stream_end_event_initialize(&event_));
  }

private:
  void emit(bool isMade) {
    if (!isMade || !yaml_emitter_emit(&emitter_, &event_))
      throw Error("cannot write a list as YAML");
  }

  void node(const Node &node) {
    if (node.kind < Node::List)
      return scalar(node);
    const bool isFlat = node.depth <= 2, isList = node.kind == Node::List;
    emit(isList ? yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, true,
                                                       isFlat ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE)
                : yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, true,
                                                      isFlat ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE));
    for (const Node *item : node.items)
      this->node(*item);
    emit(isList ? yaml_sequence_end_event_initialize(&event_) : yaml_mapping_end_event_initialize(&event_));
  }

  /// A text that would be read back as another type is quoted, or tagged.
  void scalar(const Node &node) {
    const bool isString = node.kind == Node::String;
    const bool isPlain = resolve(node.text).kind == node.kind && (isString || !node.text.contains(':'));
    std::string tag = cat(standardTag, isString                  ? "str"
                                       : node.kind == Node::Time ? "timestamp"
                                                                 : "float"),
                text = node.text;
    emit(yaml_scalar_event_initialize(&event_, nullptr, reinterpret_cast<yaml_char_t *>(tag.data()),
                                      reinterpret_cast<yaml_char_t *>(text.data()), static_cast<int>(text.size()),
                                      isPlain, isString, YAML_ANY_SCALAR_STYLE));
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
};

} // namespace

const Node *Node::find(Text key) const {
  for (size_t at = 0; kind == Map && at < items.size(); at += 2)
    if (items[at]->text == key)
      return items[at + 1];
  return nullptr;
}

void forEachDocument(std::string_view bytes, const std::function<void(const Node &)> &use) {
  if (bytes.empty())
    return;
  Loader loader(bytes);
  while (const Node *document = loader.nextDocument())
    use(*document);
}

std::string dump(const Node &node) {
  std::string text;
  Dumper(text).document(node);
  return text;
}

} // namespace ktrc::rt::yaml
