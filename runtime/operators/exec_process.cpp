// `exec_process`: runs a program for each row. Its arguments are the words of the command, or with `splits` a line that
// has them between blanks. Settings: `delimiter`, for the lines of output; and `checks_status`.
// Results, as a RowAction: the output, the errors and the exit status.
#include "runtime/functions/digests.h"
#include "runtime/io/process.h"
#include "runtime/operators/row_action.h"

namespace ktrc::rt {
namespace {

class ExecProcess final : public RowAction {
public:
  explicit ExecProcess(const OperatorSetup &setup)
      : RowAction(setup), count_(setup.inputs[0]->visible),
        delimiter_(site.variables().expand(settings["delimiter"].text())) {}

private:
  void act(const Value *arguments, Value *results, TextBuilder &text) override {
    command_.words = words(arguments);
    std::string output, errors;
    int64_t status = 1;
    try {
      status =
          runProcess(command_, [&](Channel from, Text bytes) { (from == Channel::Output ? output : errors) += bytes; });
      results[0] = joinLines(output, text);
    } catch (const Error &error) {
      // As in PDI, a program that cannot be started is one that has failed.
      errors = error.what();
    }
    results[1] = joinLines(errors, text);
    results[2] = status;
    if (status != 0 && settings["checks_status"].flag()) {
      const Text said = results[errors.empty() ? 0 : 1].textOrEmpty();
      throw Error(quote(command_.words[0]), " ended with status ", status, said.empty() ? "" : ": ", said);
    }
  }

  std::vector<std::string> words(const Value *arguments) const {
    std::vector<std::string> words;
    if (settings["splits"].flag()) {
      std::string line(arguments[0].textOrEmpty());
      std::ranges::replace_if(line, [](char c) { return Text("\t\n\r\f").contains(c); }, ' ');
      for (const Text word : split(line, ' '))
        if (!word.empty())
          words.emplace_back(word);
    } else {
      for (size_t index = 0; index < count_; ++index)
        words.emplace_back(arguments[index].textOrEmpty());
    }
    if (words.empty() || words[0].empty())
      throw Error("the row has no command");
    return words;
  }

  /// As in PDI, empty lines at the start are dropped.
  Text joinLines(Text bytes, TextBuilder &text) const {
    std::string joined;
    while (!bytes.empty()) {
      const size_t end = std::min(bytes.find_first_of("\r\n"), bytes.size());
      joined.append(joined.empty() ? "" : delimiter_).append(bytes.substr(0, end));
      bytes.remove_prefix(std::min(bytes.size(), end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1)));
    }
    text.begin();
    fn::decodeReplacingFaults(text, Binary{joined});
    return text.current();
  }

  const size_t count_;
  const std::string delimiter_;
  Command command_;
};

} // namespace
KTRC_OPERATOR(exec_process, ExecProcess)
} // namespace ktrc::rt
