// A row for each file, and what the steps that then read those files have in common.
#pragma once

#include "frontend/files/file_list.h"

namespace ktrc::frontend {

/// A source of rows whose one column describes a file. The settings are those of `list_files`.
Rows listFiles(Step &step, Settings settings);
/// Repeats each row for the files that a name, a mask and an exclusion mask select, with a last column as above.
Rows listFiles(Step &step, const Rows &input, std::vector<ExprPtr> request, Settings settings);
/// Appends such a column for the file with a name, which is a String. It is null if the name is empty.
void appendNamedFile(Step &step, Rows &rows, const ExprPtr &name);
/// Removes the last column, and gives its value.
ExprPtr takeLast(Rows &rows);

/// Keeps as many rows as the step's `limit` says, if it is positive.
void applyRowLimit(Step &step, Rows &rows);
/// Appends the fields that the step's `include` and `rownum` ask for, if they have names. Without a number, rows
/// count from 1.
void appendFileName(Step &step, Rows &rows, const ExprPtr &file, int length);
void appendRowNumber(Step &step, Rows &rows, ExprPtr number = nullptr);
/// Where one of these columns is null, it takes the value that it last had. `file` goes along.
void repeatLastValues(Step &step, Rows &rows, const std::vector<size_t> &columns, ExprPtr &file);

} // namespace ktrc::frontend
