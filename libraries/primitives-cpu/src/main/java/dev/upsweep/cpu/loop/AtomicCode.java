package dev.upsweep.cpu.loop;

import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.Operation;
import dev.upsweep.lambda.jvm.MethodWriter.Local;
import dev.upsweep.spi.Storage;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Locale;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes one atomic update of an item. Its operands and its result are as Java sees them. */
record AtomicCode(
    Bytecode code,
    AccessCode column,
    AtomicOperation operation,
    Local index,
    List<Local> operands) {
  // Each has the name of its elements' kind. Dynamic constants would not do: JDK 17 never compiles
  // a loop that has one in a branch that has not run yet.
  static final VarHandle BOOLEAN = MethodHandles.arrayElementVarHandle(boolean[].class);
  static final VarHandle BYTE = MethodHandles.arrayElementVarHandle(byte[].class);
  static final VarHandle SHORT = MethodHandles.arrayElementVarHandle(short[].class);
  static final VarHandle CHAR = MethodHandles.arrayElementVarHandle(char[].class);
  static final VarHandle INT = MethodHandles.arrayElementVarHandle(int[].class);
  static final VarHandle LONG = MethodHandles.arrayElementVarHandle(long[].class);
  static final VarHandle FLOAT = MethodHandles.arrayElementVarHandle(float[].class);
  static final VarHandle DOUBLE = MethodHandles.arrayElementVarHandle(double[].class);

  /** For an item that no other thread updates. Pushes what it was. */
  void plain() {
    Local old = word();
    column.load(index);
    code.store(old);
    Label done = new Label();
    if (operation != AtomicOperation.GET) {
      column.store(index, updated(old, done));
    }
    finish(old, done);
  }

  /** For an item in an array. One that would stay as it is stays in the other cores' caches. */
  void shared() {
    Local old = word();
    Label done = new Label();
    if (operation == AtomicOperation.ADD && !column.type.kind().isFloating()) {
      invoke("getAndAdd", narrowed(operands.get(0)));
      code.store(old);
    } else if (operation == AtomicOperation.GET) {
      invoke("getVolatile");
      code.store(old);
    } else {
      Label retry = new Label();
      invoke("getVolatile");
      code.out.visitLabel(retry);
      code.store(old);
      Local next = updated(old, done);
      code.jumpIf(Opcodes.IFEQ, next, old, done);
      invoke("compareAndExchange", old, next);
      Local seen = code.save(old.kind());
      code.jumpIf(Opcodes.IFEQ, seen, old, done);
      code.load(seen);
      code.out.visitJumpInsn(Opcodes.GOTO, retry);
    }
    finish(old, done);
  }

  private void finish(Local old, Label done) {
    code.out.visitLabel(done);
    code.load(old);
    code.widen(column.type);
  }

  /** The word that takes the old one's place. Jumps away if a comparison fails. */
  private Local updated(Local old, Label unequal) {
    Storage type = column.type;
    Kind kind = type.kind();
    if (operation == AtomicOperation.COMPARE_AND_EXCHANGE) {
      code.jumpIf(Opcodes.IFNE, bits(code.widened(old, type)), bits(operands.get(0)), unequal);
    }
    Local given = operands.get(operands.size() - 1);
    if (operation == AtomicOperation.ADD && type.isShortFloat()) {
      code.compute(Operation.ADD, kind, code.widened(old, type), given);
      return narrowed(code.save(kind));
    }
    Local operand = narrowed(given);
    if (operation.exchanges()) {
      return operand;
    }
    Local left = code.widened(old, type);
    Local right = code.widened(operand, type);
    boolean isMin = operation == AtomicOperation.MIN;
    if (type == Storage.U64 && (isMin || operation == AtomicOperation.MAX)) {
      code.compute(Operation.LESS_UNSIGNED, Kind.INT, left, right);
      code.choose(
          isMin ? Opcodes.IFNE : Opcodes.IFEQ, () -> code.load(left), () -> code.load(right));
    } else {
      code.compute(Operation.valueOf(operation.name()), kind, left, right);
    }
    return narrowed(code.save(kind));
  }

  private Local word() {
    return code.local(Words.kind(column.type));
  }

  private Local narrowed(Local value) {
    return code.narrowed(value, column.type);
  }

  private Local bits(Local value) {
    code.load(value);
    code.toWord(value.kind());
    return code.save(Bytecode.word(value.kind()));
  }

  /** Pushes the word that a method of {@link VarHandle} gives. */
  private void invoke(String method, Local... words) {
    Type array = Type.getType(column.arrayClass());
    code.out.visitFieldInsn(
        Opcodes.GETSTATIC,
        Type.getInternalName(AtomicCode.class),
        column.element().getClassName().toUpperCase(Locale.ROOT),
        Type.getDescriptor(VarHandle.class));
    column.locate(index);
    for (Local word : words) {
      column.pushElement(word);
    }
    String element = column.element().getDescriptor();
    code.call(
        VarHandle.class, method, "(" + array + "I" + element.repeat(words.length) + ")" + element);
    column.toWord();
  }
}
