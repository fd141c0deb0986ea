package dev.upsweep.cuda.splice;

import dev.upsweep.cuda.ptx.PtxWriter;
import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.spi.Deferrals;
import dev.upsweep.spi.Storage;
import java.util.List;
import java.util.function.Consumer;

/**
 * The code of one {@link BlockTotals}. An element has one entry that it may use, which the first to
 * come keeps: a hot element comes early, and those that find it taken are updated in place.
 */
final class BlockTotalsPtx {
  private static final String MEMORY = "block_totals";
  private static final String FREE = "0xffffffff";

  private final PtxWriter out;
  private final ValuePtx values;
  private final BlockTotals table;
  private final ColumnPtx column;
  private final Storage type;
  private final AtomicOperation operation;

  BlockTotalsPtx(PtxWriter out, BlockTotals table, ColumnPtx column) {
    this.out = out;
    this.values = new ValuePtx(out);
    this.table = table;
    this.column = column;
    type = table.type();
    operation = table.target().operation();
  }

  /** What the kernel's body starts with. */
  static String declaration(List<BlockTotals> tables) {
    return tables.isEmpty()
        ? ""
        : "\t.shared .align 8 .b8 " + MEMORY + "[" + tables.get(tables.size() - 1).end() + "];\n";
  }

  void clear() {
    String identity = "0x" + Long.toHexString(Deferrals.identity(operation, type));
    forEachEntry(
        entry -> {
          out.line("st.shared.b32 [" + owner(entry) + "], " + FREE);
          out.line("st.shared.b" + type.bits() + " [" + total(entry) + "], " + identity);
        });
  }

  /** The operand is as the translator's functions have it. */
  void update(String index, String operand) {
    String term = AtomicPtx.term(out, table.target().column().type(), operation, operand);
    String missed = out.label();
    String done = out.label();
    out.line("@" + values.test("ge.u64", index, FREE) + " bra " + missed);
    String wanted = word("cvt.u32.u64", index);
    String entry = entry(wanted);
    String place = "[" + owner(entry) + "]";
    String owner = word("ld.relaxed.cta.shared.b32", place);
    String isFree = values.test("eq.b32", owner, FREE);
    out.line(
        "@%s atom.shared.cas.b32 %s, %s, %s, %s".formatted(isFree, owner, place, FREE, wanted));
    String isTaken = values.test("ne.and.b32", owner, wanted + ", " + isAssigned(owner));
    out.line("@" + isTaken + " bra " + missed);
    accumulate(total(entry), term);
    out.line("bra " + done);
    out.place(missed);
    column.atomic(index).applyUnseen(operation, term);
    out.place(done);
  }

  void apply() {
    forEachEntry(
        entry -> {
          String done = out.label();
          String owner = word("ld.shared.b32", "[" + owner(entry) + "]");
          out.line("@!" + isAssigned(owner) + " bra " + done);
          String total =
              values.compute(type, "ld.shared.b" + type.bits(), "[" + total(entry) + "]");
          column.atomic(values.widen(Storage.U32, owner)).apply(operation, NanGuard.NONE, total);
          out.place(done);
        });
  }

  private void accumulate(String address, String term) {
    if (operation == AtomicOperation.ADD && (type == Storage.I64 || type == Storage.U64)) {
      addByHalves(address, term);
    } else {
      AtomicPtx.shared(out, type, address).applyUnseen(operation, term);
    }
  }

  /** Shared memory has an instruction only for 32 bits, and nobody reads a total meanwhile. */
  private void addByHalves(String address, String term) {
    String low = word("cvt.u32.u64", term);
    String old = word("atom.shared.add.u32", "[" + address + "]", low);
    String sum = values.compute(type, "add.u64", values.widen(Storage.U32, old), term);
    String high = word("cvt.u32.u64", values.compute(type, "shr.u64", sum, Integer.SIZE));
    String carries = values.test("ne.u32", high, 0);
    out.line("@" + carries + " red.shared.add.u32 [" + address + "+4], " + high);
  }

  /** The index itself if it is small, so that the elements of a short vector all have room. */
  private String entry(String index) {
    int bits = Integer.numberOfTrailingZeros(table.entries());
    String mixed = word("mul.lo.u32", word("shr.u32", index, bits), "0x9e3779b9");
    String folded = word("xor.b32", index, word("shr.u32", mixed, Integer.SIZE - bits));
    return word("and.b32", folded, table.entries() - 1);
  }

  private String isAssigned(String owner) {
    return values.test("ne.b32", owner, FREE);
  }

  private String total(String entry) {
    return address(table.offset(), entry, type.bytes());
  }

  private String owner(String entry) {
    return address(table.indicesOffset(), entry, Integer.BYTES);
  }

  private String address(int offset, String entry, int bytes) {
    String first = values.compute(Storage.I64, "mov.u64", MEMORY + "+" + offset);
    return values.compute(Storage.I64, "mad.wide.u32", entry, bytes, first);
  }

  private void forEachEntry(Consumer<String> body) {
    String entry = word("mov.u32", "%tid.x");
    String again = out.label();
    String done = out.label();
    out.place(again);
    out.line(".pragma \"nounroll\"");
    out.line("@" + values.test("ge.u32", entry, table.entries()) + " bra " + done);
    body.accept(entry);
    out.line("add.u32 " + entry + ", " + entry + ", " + word("mov.u32", "%ntid.x"));
    out.line("bra " + again);
    out.place(done);
  }

  private String word(String instruction, Object... operands) {
    return values.compute(Storage.I32, instruction, operands);
  }
}
