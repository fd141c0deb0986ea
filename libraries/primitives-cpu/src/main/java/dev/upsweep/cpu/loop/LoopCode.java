package dev.upsweep.cpu.loop;

import static java.util.Objects.requireNonNull;

import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.Operation;
import dev.upsweep.lambda.jvm.MethodWriter.Local;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/** Writes each {@link Loop.Shape} around a body. */
final class LoopCode {
  /** Writes code that computes results from arguments. Both are values as Java sees them. */
  @FunctionalInterface
  interface Body {
    List<Local> apply(List<Local> arguments);

    /** The body that combines two items, which is another only where this one makes them. */
    default Body operator() {
      return this;
    }

    /** For the one argument {@code start[0] + i}, as {@link Loop.Shape#TABULATE} has it. */
    default List<Local> tabulate(Bytecode code, List<Local> start, Local i) {
      code.load(i);
      code.cast(Kind.INT, Kind.LONG);
      code.load(start.get(0));
      code.out.visitInsn(Opcodes.LADD);
      return apply(List.of(code.save(Kind.LONG)));
    }
  }

  /** A column's array, in a local variable. */
  private record Array(int slot, Storage type) {
    Kind word() {
      return Words.kind(type);
    }
  }

  private final Bytecode code;
  private final List<Storage> resultTypes;
  private final Body body;
  private final List<Array> in;
  private int columns;

  LoopCode(Bytecode code, List<Storage> operandTypes, List<Storage> resultTypes, Body body) {
    this.code = code;
    this.resultTypes = resultTypes;
    this.body = body;
    in = arrays(operandTypes);
  }

  /** Only the loops over an array have an {@code operation}. */
  void write(Loop.Shape shape, @Nullable Operation operation) {
    switch (shape) {
      case MAP, GUARDED_MAP -> map(shape == Loop.Shape.GUARDED_MAP);
      case TABULATE -> tabulate();
      case PAIRS, RESTARTING_PAIRS -> pairs(shape == Loop.Shape.RESTARTING_PAIRS);
      case FOLD, RUNNING_FOLD -> fold(shape == Loop.Shape.RUNNING_FOLD, null);
      case RESTARTING_FOLD -> fold(/* running= */ true, array(Storage.BOOL));
      case EIGHTS_UP, EIGHTS_DOWN -> eights(shape == Loop.Shape.EIGHTS_UP);
      case SEGMENTS -> segments();
      case SUFFIXES -> suffixes();
      case SEEDED_PREFIXES -> seededPrefixes();
      case ARRAY_SCAN, ARRAY_EXCLUSIVE_SCAN ->
          arrayScan(requireNonNull(operation), shape == Loop.Shape.ARRAY_SCAN);
      case ARRAY_OFFSET -> arrayOffset(requireNonNull(operation));
      case PACK, SPARSE_PACK -> pack(shape == Loop.Shape.SPARSE_PACK);
      case TOTAL -> total();
      case COMPARE -> code.load(combine(read(Bytecode.FROM), read(Bytecode.TO)).get(0));
    }
    switch (shape) {
      case COMPARE -> {}
      case PACK, SPARSE_PACK, TOTAL -> code.load(Bytecode.DISTANCE);
      default -> code.push(0);
    }
    code.out.visitInsn(Opcodes.IRETURN);
  }

  private void map(boolean guarded) {
    List<Array> out = arrays(resultTypes);
    Array guard = guarded ? array(Storage.BOOL) : null;
    code.push(0);
    repeat(
        i -> {
          Runnable compute = () -> assign(out, i, body.apply(read(i)));
          if (guard == null) {
            compute.run();
          } else {
            get(guard, i);
            code.choose(Opcodes.IFEQ, () -> out.forEach(array -> clear(array, i)), compute);
          }
        });
  }

  private void tabulate() {
    List<Array> out = arrays(resultTypes);
    List<Local> start = new ArrayList<>();
    for (int item = 0; item < 3; item++) {
      code.push(item);
      start.add(read(code.save(Kind.INT)).get(0));
    }
    code.load(Bytecode.FROM);
    repeat(i -> assign(out, i, body.tabulate(code, start, i)));
  }

  private void pairs(boolean restarting) {
    Array flags = restarting ? array(Storage.BOOL) : null;
    code.push(0);
    repeat(
        pair -> {
          code.load(pair);
          code.load(Bytecode.DISTANCE);
          code.out.visitInsn(Opcodes.IMUL);
          code.out.visitInsn(Opcodes.DUP);
          code.out.visitInsn(Opcodes.IADD);
          Local right = with(Bytecode.FROM, Opcodes.IADD);
          code.load(right);
          Local left = with(Bytecode.DISTANCE, Opcodes.ISUB);
          Label done = new Label();
          if (flags != null) {
            get(flags, right);
            code.out.visitJumpInsn(Opcodes.IFNE, done);
            set(flags, right, () -> get(flags, left));
          }
          assign(in, right, combine(read(left), read(right)));
          code.out.visitLabel(done);
        });
  }

  private void eights(boolean up) {
    code.load(Bytecode.FROM);
    repeat(
        k -> {
          code.push(8);
          Local first = with(k, Opcodes.IMUL);
          Map<Integer, List<Local>> items = new HashMap<>();
          IntFunction<List<Local>> item =
              i -> items.computeIfAbsent(i, unused -> read(plus(first, i)));
          for (int distance : up ? List.of(1, 2, 4) : List.of(4, 2, 1)) {
            for (int i = up ? 2 * distance : distance; i <= 8; i += 2 * distance) {
              items.put(i, combine(item.apply(i - distance), item.apply(i)));
              if (Integer.lowestOneBit(i) == (up ? 2 * distance : distance)) {
                assign(in, plus(first, i), item.apply(i));
              }
            }
          }
        });
  }

  private void fold(boolean running, @Nullable Array flags) {
    List<Local> total = read(Bytecode.FROM);
    Local restarted = code.local(Kind.INT);
    if (flags != null) {
      get(flags, Bytecode.FROM);
      code.store(restarted);
    }
    code.out.visitIincInsn(Bytecode.TO.slot(), 1);
    code.out.visitIincInsn(Bytecode.FROM.slot(), 1);
    code.load(Bytecode.FROM);
    repeat(
        i -> {
          List<Local> item = read(i);
          List<Local> next = combine(total, item);
          if (flags == null) {
            move(next, total);
          } else {
            get(flags, i);
            code.choose(Opcodes.IFNE, () -> move(item, total), () -> move(next, total));
            get(flags, i);
            code.load(restarted);
            code.out.visitInsn(Opcodes.IOR);
            code.store(restarted);
            set(flags, i, () -> code.load(restarted));
          }
          if (running) {
            assign(in, i, total);
          }
        });
    code.out.visitIincInsn(Bytecode.TO.slot(), -1);
    assign(in, Bytecode.TO, total);
  }

  private void segments() {
    Array bounds = array(Storage.I32);
    List<Array> results = arrays(resultTypes);
    code.load(Bytecode.FROM);
    repeat(
        k -> {
          get(bounds, k);
          Local start = code.save(Kind.INT);
          get(bounds, plus(k, 1));
          Local end = code.save(Kind.INT);
          Label level = new Label();
          Label reduced = new Label();
          Label done = new Label();
          code.jumpIf(Opcodes.IFGE, start, end, done);
          code.out.visitLabel(level);
          code.jumpIf(Opcodes.IFGE, plus(start, 1), end, reduced);
          quarter(start, end);
          code.out.visitJumpInsn(Opcodes.GOTO, level);
          code.out.visitLabel(reduced);
          code.load(Bytecode.DISTANCE);
          code.out.visitJumpInsn(Opcodes.IFEQ, done);
          assign(results, k, combine(read(results, k), read(start)));
          code.out.visitLabel(done);
        });
  }

  /** Puts R of each four items, and of any that are left, in their place, and moves the end. */
  private void quarter(Local start, Local end) {
    Local from = plus(start, 0);
    Local to = plus(start, 0);
    Local last = plus(end, -3);
    Label four = new Label();
    Label fewer = new Label();
    Label totalled = new Label();
    Label done = new Label();
    code.out.visitLabel(four);
    code.jumpIf(Opcodes.IFGE, from, last, fewer);
    List<Local> left = combine(read(from), read(plus(from, 1)));
    assign(in, to, combine(left, combine(read(plus(from, 2)), read(plus(from, 3)))));
    code.out.visitIincInsn(from.slot(), 4);
    code.out.visitIincInsn(to.slot(), 1);
    code.out.visitJumpInsn(Opcodes.GOTO, four);
    code.out.visitLabel(fewer);
    code.jumpIf(Opcodes.IFGE, from, end, done);
    List<Local> total = read(from);
    for (int more = 1; more < 3; more++) {
      Local next = plus(from, more);
      code.jumpIf(Opcodes.IFGE, next, end, totalled);
      move(combine(total, read(next)), total);
    }
    code.out.visitLabel(totalled);
    assign(in, to, total);
    code.out.visitIincInsn(to.slot(), 1);
    code.out.visitLabel(done);
    move(List.of(to), List.of(end));
  }

  private void suffixes() {
    eachChunk(
        (start, end) -> {
          Local i = plus(end, -1);
          List<Local> total = read(i);
          Label next = new Label();
          Label done = new Label();
          code.out.visitLabel(next);
          code.jumpIf(Opcodes.IFLE, i, start, done);
          code.out.visitIincInsn(i.slot(), -1);
          move(combine(read(i), total), total);
          assign(in, i, total);
          code.out.visitJumpInsn(Opcodes.GOTO, next);
          code.out.visitLabel(done);
        });
  }

  private void seededPrefixes() {
    List<Array> out = arrays(resultTypes);
    Local lag = plus(Bytecode.FROM, -1);
    eachChunk(
        (start, end) -> {
          List<Local> total = read(out, start);
          code.load(end);
          Local limit = with(lag, Opcodes.IADD);
          code.load(start);
          repeat(
              limit,
              i -> {
                move(combine(total, read(i)), total);
                code.load(i);
                assign(out, extreme("max", with(lag, Opcodes.ISUB), start), total);
              });
        });
  }

  /** Gives the start and end of each {@code distance} items, up to {@code to}. */
  private void eachChunk(BiConsumer<Local, Local> step) {
    Local start = zero();
    Label next = new Label();
    Label done = new Label();
    code.out.visitLabel(next);
    code.jumpIf(Opcodes.IFGE, start, Bytecode.TO, done);
    code.load(start);
    Local end = extreme("min", with(Bytecode.DISTANCE, Opcodes.IADD), Bytecode.TO);
    step.accept(start, end);
    move(List.of(end), List.of(start));
    code.out.visitJumpInsn(Opcodes.GOTO, next);
    code.out.visitLabel(done);
  }

  private Local extreme(String method, Local a, Local b) {
    code.load(a);
    code.load(b);
    code.out.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Math", method, "(II)I", false);
    return code.save(Kind.INT);
  }

  private void move(List<Local> values, List<Local> targets) {
    for (int leaf = 0; leaf < targets.size(); leaf++) {
      code.load(values.get(leaf));
      code.store(targets.get(leaf));
    }
  }

  private void arrayScan(Operation operation, boolean inclusive) {
    Array carried = array(resultTypes.get(0));
    Array out = array(resultTypes.get(0));
    Local first = zero();
    Local total = read(List.of(carried), first).get(0);
    code.load(Bytecode.FROM);
    repeat(
        i -> {
          code.compute(operation, total.kind(), total, read(i).get(0));
          Local next = code.save(total.kind());
          code.load(i);
          set(
              out,
              with(Bytecode.DISTANCE, Opcodes.IADD),
              () -> code.load(inclusive ? next : total));
          move(List.of(next), List.of(total));
        });
    set(carried, first, () -> code.load(total));
  }

  private void arrayOffset(Operation operation) {
    Local offset = read(arrays(resultTypes), zero()).get(0);
    code.load(Bytecode.FROM);
    repeat(
        i -> {
          Local item = read(i).get(0);
          set(in.get(0), i, () -> code.compute(operation, item.kind(), offset, item));
        });
  }

  private Local zero() {
    code.push(0);
    return code.save(Kind.INT);
  }

  private void pack(boolean jumps) {
    List<Array> out = arrays(resultTypes);
    Local end = Bytecode.DISTANCE;
    code.load(Bytecode.FROM);
    repeat(
        i -> {
          List<Local> item = item(i);
          Local flag = item.get(out.size());
          if (jumps) {
            Label dropped = new Label();
            code.load(flag);
            code.out.visitJumpInsn(Opcodes.IFEQ, dropped);
            assign(out, end, item);
            code.out.visitIincInsn(end.slot(), 1);
            code.out.visitLabel(dropped);
          } else {
            // The next item overwrites this one unless it is kept.
            assign(out, end, item);
            code.load(code.widened(flag, Storage.BOOL));
            move(List.of(with(end, Opcodes.IADD)), List.of(end));
          }
        });
  }

  /** Two halves go in step, which keeps two chains of operations and of loads in flight. */
  private void total() {
    List<Array> out = arrays(resultTypes);
    Local end = Bytecode.DISTANCE;
    Local first = plus(end, 0);
    Local second = plus(end, 1);
    code.load(plus(Bytecode.TO, -2));
    code.load(with(Bytecode.FROM, Opcodes.ISUB));
    code.push(2);
    code.out.visitInsn(Opcodes.IDIV);
    Local half = code.save(Kind.INT);
    code.load(Bytecode.TO);
    Local middle = with(half, Opcodes.ISUB);
    code.load(middle);
    Local start = with(half, Opcodes.ISUB);
    // The items before the halves stand as totals, so the operator needs no identity.
    code.load(Bytecode.FROM);
    repeat(
        start,
        i -> {
          assign(out, end, item(i));
          code.out.visitIincInsn(end.slot(), 1);
        });
    List<Local> lower = read(out, first);
    List<Local> upper = read(out, second);
    code.load(start);
    repeat(
        middle,
        i -> {
          move(combine(lower, item(i)), lower);
          code.load(i);
          move(combine(upper, item(with(half, Opcodes.IADD))), upper);
        });
    assign(out, first, lower);
    assign(out, second, upper);
  }

  private Local plus(Local index, int more) {
    code.push(more);
    return with(index, Opcodes.IADD);
  }

  /** The result of an instruction on the top of the stack and an operand. */
  private Local with(Local operand, int opcode) {
    code.load(operand);
    code.out.visitInsn(opcode);
    return code.save(Kind.INT);
  }

  /** Counts from the top of the stack up to {@code to}. */
  private void repeat(Consumer<Local> step) {
    repeat(Bytecode.TO, step);
  }

  private void repeat(Local limit, Consumer<Local> step) {
    Local i = code.save(Kind.INT);
    Label head = new Label();
    Label end = new Label();
    code.out.visitLabel(head);
    code.load(i);
    code.load(limit);
    code.out.visitJumpInsn(Opcodes.IF_ICMPGE, end);
    step.accept(i);
    code.out.visitIincInsn(i.slot(), 1);
    code.out.visitJumpInsn(Opcodes.GOTO, head);
    code.out.visitLabel(end);
  }

  private List<Local> combine(List<Local> left, List<Local> right) {
    List<Local> arguments = new ArrayList<>(left);
    arguments.addAll(right);
    return body.operator().apply(arguments);
  }

  /** The body's results for the counter and the earlier columns' items. */
  private List<Local> item(Local i) {
    List<Local> arguments = read(i);
    arguments.add(0, i);
    return body.apply(arguments);
  }

  private List<Local> read(Local index) {
    return read(in, index);
  }

  private List<Local> read(List<Array> arrays, Local index) {
    List<Local> leaves = new ArrayList<>();
    for (Array array : arrays) {
      get(array, index);
      code.widen(array.type());
      leaves.add(code.save(array.type().kind()));
    }
    return leaves;
  }

  private void assign(List<Array> arrays, Local index, List<Local> values) {
    for (int leaf = 0; leaf < arrays.size(); leaf++) {
      Array array = arrays.get(leaf);
      Local value = values.get(leaf);
      set(
          array,
          index,
          () -> {
            code.load(value);
            code.narrow(array.type());
          });
    }
  }

  private void clear(Array array, Local index) {
    set(array, index, () -> code.push(array.word().fromBits(0)));
  }

  private void get(Array array, Local index) {
    code.loadReference(array.slot());
    code.load(index);
    code.typed(Opcodes.IALOAD, array.word());
  }

  private void set(Array array, Local index, Runnable value) {
    code.loadReference(array.slot());
    code.load(index);
    value.run();
    code.typed(Opcodes.IASTORE, array.word());
  }

  private List<Array> arrays(List<Storage> types) {
    List<Array> arrays = new ArrayList<>();
    types.forEach(type -> arrays.add(array(type)));
    return arrays;
  }

  /** That of the next column. */
  private Array array(Storage type) {
    code.loadReference(Bytecode.COLUMNS);
    code.push(columns++);
    code.out.visitInsn(Opcodes.AALOAD);
    boolean wide = Words.isWide(type);
    code.field(Words.class, wide ? "longs" : "ints", wide ? long[].class : int[].class);
    return new Array(code.saveReference(), type);
  }
}
