// A thin layer over LLVM's IRBuilder, so that an emitter reads like the code it emits and includes no LLVM header.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class BasicBlock;
class Module;
class Value;
} // namespace llvm

namespace ktrc::codegen {

using Reg = llvm::Value *;
using Label = llvm::BasicBlock *;
using Code = std::function<void()>;

enum class Machine : uint8_t { Flag, Int8, Int32, Int64, Double, Pointer };
enum class Odds : uint8_t { Unknown, Unlikely };

class Builder {
public:
  /// `helpers` is the path of the runtime's bitcode.
  explicit Builder(const std::string &helpers);
  ~Builder();

  Reg flag(bool value);
  Reg integer(int64_t value, Machine type = Machine::Int64);
  Reg real(double value);
  Reg zero(Machine type);
  /// The address of constant bytes, aligned for anything and followed by zeros.
  Reg bytes(std::string_view content);
  /// The address of a constant array of pointers.
  Reg table(const std::vector<Reg> &pointers);
  /// The address of a function in the runtime's archive.
  Reg symbol(const std::string &name);

  Reg add(Reg a, Reg b);
  Reg multiply(Reg a, Reg b);
  Reg bitAnd(Reg a, Reg b);
  Reg bitOr(Reg a, Reg b);
  Reg invert(Reg value);
  Reg less(Reg a, Reg b);
  Reg equal(Reg a, Reg b);
  Reg select(Reg condition, Reg ifTrue, Reg ifFalse);
  /// Between integer widths. A flag becomes 0 or 1; others keep their sign.
  Reg resize(Reg value, Machine type);

  Reg stack(size_t size);
  Reg offset(Reg base, Reg bytes);
  Reg offset(Reg base, size_t bytes) { return offset(base, integer(static_cast<int64_t>(bytes))); }
  Reg load(Machine type, Reg base, size_t at = 0);
  void store(Reg value, Reg base, size_t at = 0);

  /// Calls a function of runtime/engine/kernel_helpers.cpp.
  Reg helper(const std::string &name, const std::vector<Reg> &arguments);
  /// Calls a scalar function's rt::Thunk: inlined if the bitcode has it and the program is not yet too large.
  Reg thunk(std::string_view function, const std::vector<Reg> &arguments);

  Label newLabel(const char *name);
  Label here();
  void enter(Label label);
  void jump(Label label);
  void branch(Reg condition, Label ifTrue, Label ifFalse, Odds odds = Odds::Unknown);
  Reg phi(const std::vector<std::pair<Reg, Label>> &incoming);
  /// `then` may end in a jump of its own.
  void ifThen(Reg condition, const Code &then, Odds odds = Odds::Unknown);
  void ifElse(Reg condition, const Code &then, const Code &otherwise, Odds odds = Odds::Unknown);
  void loop(Reg count, const std::function<void(Reg index)> &body);
  void returnValue(Reg value);

  /// Defines an rt::Kernel, whose body gets the address of the KernelCall and must return a flag.
  Reg kernel(const std::string &name, const std::function<void(Reg call)> &body);
  /// Defines `main` to hand the rt::Program to the runtime.
  void defineMain(Reg program);
  /// Defines `ktrc_program`, by which a shared object gives its rt::Program.
  void exportProgram(Reg program);
  /// Each program of a job may have as much inlined as one that stands alone.
  void beginProgram();
  /// Brings in the helpers that were used. The module lives as long as the builder.
  llvm::Module &finish();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace ktrc::codegen
