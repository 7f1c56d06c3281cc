#pragma once

#include "runtime/db/connection.h"

namespace ktrc::rt::db {

/// A stored procedure or function, as a step calls it.
struct Routine {
  struct Argument {
    Column column;
    bool isInput, isOutput;
  };

  /// Settings: `name`, `has_result`, and for each argument one of the `columns` and one of the `directions`: IN, OUT or
  /// INOUT.
  explicit Routine(const Settings &settings) : name(settings["name"].text()), hasResult(settings["has_result"].flag()) {
    const std::vector<std::string> directions = settings["directions"].texts();
    for (Column &column : columnsFrom(settings["columns"])) {
      const std::string &direction = directions[arguments.size()];
      arguments.push_back({std::move(column), direction != "OUT", direction != "IN"});
    }
  }

  Columns outputs() const {
    Columns columns;
    for (const Argument &argument : arguments)
      if (argument.isOutput)
        columns.push_back(argument.column);
    return columns;
  }

  std::string name;
  /// If so, the first argument stands for the result.
  bool hasResult;
  std::vector<Argument> arguments;
};

} // namespace ktrc::rt::db
