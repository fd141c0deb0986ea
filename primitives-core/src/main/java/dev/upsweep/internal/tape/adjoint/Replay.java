package dev.upsweep.internal.tape.adjoint;

import dev.upsweep.internal.expr.Uses;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.Ir.Operand;
import dev.upsweep.lambda.Ir.Variable;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.jvm.MethodWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Runs a function again, one pass through a region at a time, without its effects. */
final class Replay {
  /**
   * What is noted of a loop.
   *
   * @param start what its header's parameters were at the first turn
   * @param turns how often its header ran
   * @param back the arc by which the latest turn went round, or 0 if it left
   * @param next what that arc passes to the header
   */
  record Loop(List<Variable> start, Variable turns, Variable back, List<Variable> next) {}

  private final IrFunction function;
  private final Flow flow;
  private final MethodWriter code;
  private final Values values;
  private final Captured captured;
  private final int marker;
  private final Set<Operand> used;
  private final Map<Integer, Variable> entries = new HashMap<>();
  private final Map<Integer, Loop> loops = new HashMap<>();

  Replay(
      IrFunction function,
      Flow flow,
      MethodWriter code,
      Values values,
      Captured captured,
      int marker) {
    this.function = function;
    this.flow = flow;
    this.code = code;
    this.values = values;
    this.captured = captured;
    this.marker = marker;
    used = Uses.of(function);
  }

  /** The arc by which the latest noted pass entered a {@linkplain Flow#leader leader}, or 0. */
  Variable entry(int block) {
    return entries.computeIfAbsent(block, key -> values.variable(Kind.INT));
  }

  Loop loop(int header) {
    return loops.computeIfAbsent(
        header,
        key ->
            new Loop(
                likeParameters(header),
                values.variable(Kind.LONG),
                values.variable(Kind.INT),
                likeParameters(header)));
  }

  List<Variable> likeParameters(int block) {
    return flow.block(block).parameters().stream().map(p -> values.variable(p.kind())).toList();
  }

  /** One pass, from the header's parameters as they are. It may note the path that it takes. */
  void pass(Flow.Region region, boolean noting) {
    Set<Integer> noted = Set.of();
    if (noting) {
      noted = Set.copyOf(flow.units(region).stream().filter(b -> flow.leader(b) == b).toList());
      flow.units(region).stream().filter(noted::contains).forEach(b -> values.clear(entry(b)));
      values.clear(loop(region.header()).back());
    }
    new Pass(region, noted).write();
  }

  private final class Pass {
    private final Flow.Region region;
    private final Set<Integer> noted;
    private final Map<Integer, Label> labels = new HashMap<>();
    private final Label end = new Label();

    Pass(Flow.Region region, Set<Integer> noted) {
      this.region = region;
      this.noted = noted;
    }

    void write() {
      for (int index : region.blocks().stream().filter(b -> !flow.fails(b) || b == 0).toArray()) {
        Ir.Block block = flow.block(index);
        List<Flow.Arc> arcs = flow.arcsFrom(index);
        code.out.visitLabel(label(index));
        block.instructions().forEach(Replay.this::run);
        if (block.exit() instanceof Ir.Branch branch) {
          values.unlessZero(branch.condition(), () -> take(arcs.get(0)));
        }
        if (flow.fails(index)) {
          fail();
        } else if (arcs.isEmpty()) {
          code.out.visitJumpInsn(Opcodes.GOTO, end);
        } else {
          take(arcs.get(arcs.size() - 1));
        }
      }
      code.out.visitLabel(end);
    }

    private Label label(int block) {
      return labels.computeIfAbsent(block, key -> new Label());
    }

    private void take(Flow.Arc arc) {
      int to = arc.to();
      List<Variable> parameters = flow.block(to).parameters();
      if (flow.fails(to)) {
        fail();
        return;
      }
      if (to == region.header()) {
        values.set(loop(to).next(), arc.edge().arguments());
        values.set(loop(to).back(), Values.number(arc.id(), Kind.INT));
      }
      if (to == region.header() || !region.has(to)) {
        code.out.visitJumpInsn(Opcodes.GOTO, end);
        return;
      }
      values.set(parameters, arc.edge().arguments());
      if (noted.contains(to) && arc.isBack()) {
        values.add(loop(to).turns(), Values.number(1, Kind.LONG));
      } else if (noted.contains(to)) {
        values.set(entry(to), Values.number(arc.id(), Kind.INT));
        if (flow.isHeader(to)) {
          values.set(loop(to).start(), parameters);
          values.set(loop(to).turns(), Values.number(1, Kind.LONG));
        }
      }
      code.out.visitJumpInsn(Opcodes.GOTO, label(to));
    }
  }

  private void fail() {
    String type = Type.getInternalName(IllegalStateException.class);
    code.out.visitTypeInsn(Opcodes.NEW, type);
    code.out.visitInsn(Opcodes.DUP);
    code.push("there is no gradient, since a lambda on the tape failed");
    code.out.visitMethodInsn(Opcodes.INVOKESPECIAL, type, "<init>", "(Ljava/lang/String;)V", false);
    code.out.visitInsn(Opcodes.ATHROW);
  }

  private void run(Ir.Instruction instruction) {
    if (instruction instanceof Ir.Compute compute) {
      Operand[] operands = compute.operands().toArray(Operand[]::new);
      Variable result = compute.result();
      values.set(result, values.expression(compute.operation(), result.kind(), operands));
    } else if (instruction instanceof Ir.Scalar scalar) {
      values.set(scalar.result(), captured.scalar(scalar.slot(), scalar.result().kind()));
    } else if (instruction instanceof Ir.Size size) {
      values.set(
          size.result(),
          size.slot() == marker ? Values.number(1, Kind.LONG) : captured.size(size.slot()));
    } else if (instruction instanceof Ir.Load load) {
      load(load);
    } else if (instruction instanceof Ir.Atomic atomic && atomic.slot() == marker) {
      values.set(atomic.result(), atomic.values().get(0));
    } else if (instruction instanceof Ir.Atomic atomic && used.contains(atomic.result())) {
      throw new NotDifferentiable(
          "its action uses the value that an atomic update returns, which depends on their order."
              + " Minima and maxima of types narrower than 32 bits do so too");
    }
  }

  private void load(Ir.Load load) {
    List<Kind> leaves = function.sequences().get(load.slot()).leaves();
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      Variable result = load.results().get(leaf);
      if (used.contains(result)) {
        Kind boxed = leaves.get(leaf) == Kind.BOOLEAN ? Kind.BOOLEAN : result.kind();
        values.set(result, captured.item(load.slot(), leaf, boxed, load.index()));
      }
    }
  }
}
