package dev.upsweep.cuda.splice;

import static java.util.Objects.requireNonNull;

import dev.upsweep.cuda.ptx.PtxWriter;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the block that replaces one marker. access/open.cuh is the other side of this. */
final class HookPtx {
  private final PtxWriter out;
  private final ValuePtx values;
  private final WordPtx words;
  private final ProgramPtx programs;
  private final OpenKernel kernel;
  private final Hook hook;
  private final int width;

  HookPtx(PtxWriter out, ProgramPtx programs, OpenKernel kernel, Hook hook) {
    this.out = out;
    this.values = new ValuePtx(out);
    this.words = new WordPtx(out);
    this.programs = programs;
    this.kernel = kernel;
    this.hook = hook;
    width = Integer.parseInt(kernel.spec().text("access").replaceAll("\\D", ""));
  }

  void write() {
    switch (hook.name()) {
      case "load" -> load(kernel.load());
      case "other" -> load(requireNonNull(kernel.other()));
      case "op" -> op(requireNonNull(kernel.op()));
      case "store" -> store();
      case "move" -> move(kernel.load());
      case "clear_totals" -> programs.totals().forEach(BlockTotalsPtx::clear);
      case "apply_totals" -> programs.totals().forEach(BlockTotalsPtx::apply);
      case "hold" -> hold(requireNonNull(kernel.carry()).items());
      case "release" -> release(requireNonNull(kernel.carry()));
      case "precedes" -> precedes(requireNonNull(kernel.precedence()));
      case "disorder" -> disorder(requireNonNull(kernel.precedence()).disorder());
      case "prefetch" -> prefetch(kernel.load());
      case "prefetch_other" -> prefetch(requireNonNull(kernel.other()));
      default ->
          throw new IllegalStateException(kernel.spec() + " has an unknown hook: " + hook.name());
    }
  }

  private void prefetch(Items items) {
    directLoads(items.program()).forEach(step -> programs.column(step).prefetch(hook));
  }

  private static List<Step> directLoads(Program program) {
    return program.steps().stream().filter(Signature::isDirect).toList();
  }

  /** The leaves of each of the hook's items; zeros for those past the end. */
  private List<List<String>> evaluate(Program program) {
    Map<Integer, List<String>> loaded = new HashMap<>();
    directLoads(program)
        .forEach(step -> loaded.put(step.results().get(0), programs.column(step).load(hook)));
    boolean onlyLoads =
        loaded.size() == program.steps().size() && !program.outputs().contains(Program.INDEX);
    List<List<String>> items = new ArrayList<>();
    for (int i = 0; i < hook.items(); i++) {
      int item = i;
      Map<Integer, String> known = new HashMap<>();
      known.put(
          Program.INDEX, values.compute(Storage.I64, "add.s64", hook.first(), hook.offset(item)));
      loaded.forEach((value, registers) -> known.put(value, registers.get(item)));
      if (item > 0) {
        shortCut(program, item, loaded, known);
      }
      // A broadcast flag would be true past the end too, but no other plain load needs a guard.
      boolean guarded = !hook.full() && !(onlyLoads && kernel.load().form().flags() == 0);
      String skip = guarded ? values.test("le.s32", hook.valid(), hook.offset(item)) : null;
      items.add(
          programs.orZeros(
              program.outputTypes(), skip, abandon -> programs.item(program, known, abandon)));
    }
    return items;
  }

  /** An item that is not its hook's first has a predecessor, which its pack may have loaded. */
  private void shortCut(
      Program program, int item, Map<Integer, List<String>> loaded, Map<Integer, String> known) {
    for (Step step : program.steps()) {
      List<String> successors = loaded.get(Signature.successor(program, step));
      boolean ofIndex = !step.isGuarded() && step.operands().equals(List.of(Program.INDEX));
      if (successors != null && item % hook.packItems() != 0) {
        known.put(step.results().get(0), successors.get(item - 1));
      } else if (ofIndex && step.action() == Step.Basic.PREDECESSOR) {
        known.put(
            step.results().get(0),
            values.compute(Storage.I64, "add.s64", hook.first(), hook.offset(item) - 1));
      } else if (ofIndex && step.action() == Step.Basic.IS_FIRST) {
        known.put(step.results().get(0), values.zeros(List.of(Storage.BOOL)).get(0));
      }
    }
  }

  private void load(Items items) {
    List<Storage> types = items.program().outputTypes();
    List<String> all = new ArrayList<>();
    int firstFlag = types.size() - items.form().flags();
    List<List<String>> evaluated = evaluate(items.program());
    for (List<String> leaves : evaluated) {
      switch (items.form()) {
        case PACKED, FLAGGED, TWICE_FLAGGED ->
            all.addAll(
                padded(words.pack(types.subList(0, firstFlag), leaves.subList(0, firstFlag))));
        case ASCENDING_KEY -> all.addAll(padded(words.orderKey(types, leaves)));
        case DESCENDING_KEY ->
            all.addAll(
                padded(
                    words.orderKey(types, leaves).stream()
                        .map(word -> values.compute(Storage.U32, "not.b32", word))
                        .toList()));
      }
    }
    for (int leaf = firstFlag; leaf < types.size(); leaf++) {
      all.add(words.bits(column(evaluated, leaf)));
    }
    give(all);
  }

  private void op(Operator op) {
    List<Storage> types = op.type().leaves();
    List<Storage> bothTypes = new ArrayList<>(types);
    bothTypes.addAll(types);
    List<String> both = new ArrayList<>(take(0, types));
    both.addAll(take(1, types));
    give(
        padded(
            words.pack(
                types,
                programs.orZeros(
                    types,
                    null,
                    abandon -> programs.call(op.function(), bothTypes, both, types, abandon)))));
  }

  private void precedes(OpenKernel.Precedence precedence) {
    List<Storage> stored = kernel.stored();
    give(
        List.of(
            new PrecedencePtx(out, programs, precedence)
                .precedes(stored, take(0, stored), take(1, stored))));
  }

  private void disorder(@Nullable BoundFunction report) {
    if (report != null) {
      List<Storage> number = List.of(Storage.I64);
      List<String> found = List.of(values.compute(Storage.I64, "mov.b64", hook.first()));
      programs.orZeros(
          number, null, abandon -> programs.call(report, number, found, number, abandon));
    }
  }

  /** The kernel gives each item's source, as two words. */
  private void hold(Program program) {
    List<Storage> types = program.outputTypes();
    int held = 0;
    for (int item = 0; item < hook.items(); item++) {
      Map<Integer, String> known = new HashMap<>();
      known.put(Program.INDEX, unpack("%hook_in", 2 * item, List.of(Storage.I64)).get(0));
      List<String> leaves =
          programs.orZeros(types, null, abandon -> programs.item(program, known, abandon));
      for (String word : words.pack(types, leaves)) {
        out.line("mov.b32 %hook_held" + held++ + ", " + word);
      }
    }
  }

  private void release(OpenKernel.Carry carry) {
    List<Storage> types = carry.items().outputTypes();
    List<List<String>> items =
        IntStream.range(0, hook.items())
            .mapToObj(item -> unpack("%hook_held", item * WordLayout.words(types), types))
            .toList();
    for (int leaf = 0; leaf < carry.out().size(); leaf++) {
      programs.column(carry.out(), leaf).store(hook, column(items, leaf));
    }
  }

  private static List<String> column(List<List<String>> items, int leaf) {
    return items.stream().map(item -> item.get(leaf)).toList();
  }

  private void store() {
    store(IntStream.range(0, hook.items()).mapToObj(item -> take(item, kernel.stored())).toList());
  }

  private void move(Items items) {
    List<List<String>> evaluated = evaluate(items.program());
    if (items.form() == Items.Form.ASCENDING_KEY) {
      // A radix sort's key: one word, or two with the low one first.
      evaluated.replaceAll(
          leaves -> {
            int first = items.keyWord();
            List<String> key =
                new ArrayList<>(
                    words
                        .orderKey(items.program().outputTypes(), leaves)
                        .subList(first, first + WordLayout.words(kernel.stored())));
            Collections.reverse(key);
            return words.unpack(kernel.stored(), key);
          });
    }
    store(evaluated);
  }

  private void store(List<List<String>> items) {
    int skipped = kernel.stored().size() - kernel.out().size();
    for (int leaf = 0; leaf < kernel.out().size(); leaf++) {
      Storage from = kernel.stored().get(skipped + leaf);
      Storage to = kernel.out().get(leaf).type();
      programs
          .column(kernel.out(), leaf)
          .store(
              hook,
              column(items, skipped + leaf).stream()
                  .map(value -> from == to ? value : values.convert(from, to, value))
                  .toList());
    }
  }

  private List<String> take(int item, List<Storage> types) {
    return unpack("%hook_in", item * width, types);
  }

  private List<String> unpack(String registers, int first, List<Storage> types) {
    return words.unpack(
        types,
        IntStream.range(0, WordLayout.words(types))
            .mapToObj(word -> registers + (first + word))
            .toList());
  }

  private void give(List<String> all) {
    for (int word = 0; word < all.size(); word++) {
      out.line("mov.b32 %hook_out" + word + ", " + all.get(word));
    }
  }

  private List<String> padded(List<String> item) {
    List<String> all = new ArrayList<>(item);
    all.addAll(Collections.nCopies(width - item.size(), "0"));
    return all;
  }
}
