package dev.upsweep.cuda.splice;

import dev.upsweep.cuda.ptx.PtxWriter;
import dev.upsweep.spi.Storage;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * One atomic update for all the lanes of a warp that have come to it together with one address.
 * These peers scan their terms, and the last applies the total.
 */
final class PeersPtx {
  private static final int HASH_BITS = 8;

  private final PtxWriter out;
  private final ValuePtx values;
  private final Storage type;
  private final BinaryOperator<String> combine;
  private final String lane;
  private final String active;

  /** The type is as wide as the terms' registers. */
  PeersPtx(PtxWriter out, Storage type, BinaryOperator<String> combine) {
    this.out = out;
    this.values = new ValuePtx(out);
    this.type = type;
    this.combine = combine;
    lane = word("mov.u32", "%laneid");
    active = word("activemask.b32");
  }

  /**
   * Gives what the element was at this lane's turn, if that is wanted.
   *
   * @param apply updates the element, and gives what it was
   */
  String update(String address, String term, UnaryOperator<String> apply, boolean wantsOld) {
    String peers = peers(address);
    String previous = word("bfind.u32", word("and.b32", peers, word("mov.u32", "%lanemask_lt")));
    String last = word("bfind.u32", peers);
    String total = scan(term, previous);
    String old = values.compute(type, "mov.b" + type.bits(), 0);
    String applied = out.label();
    // An index sees its own writes in order, though another lane makes this one.
    out.line("bar.warp.sync " + active);
    out.line("@" + values.test("ne.u32", lane, last) + " bra " + applied);
    values.move(type, old, apply.apply(total));
    out.place(applied);
    out.line("bar.warp.sync " + active);
    if (!wantsOld) {
      return old;
    }
    String first = shuffle(type, old, last);
    String follows = values.test("ge.s32", previous, 0);
    String before = shuffle(type, total, word("selp.b32", previous, lane, follows));
    return values.compute(
        type, "selp.b" + type.bits(), combine.apply(first, before), first, follows);
  }

  /**
   * Votes find the lanes with one hash, since {@code match} is slow where many differ. Those whose
   * address is not that of the first of them go alone.
   */
  private String peers(String address) {
    String hash = word("mul.lo.u32", word("cvt.u32.u64", address), "0x9e3779b9");
    String alike = word("mov.b32", active);
    String left = word("mov.b32", HASH_BITS);
    String again = out.label();
    out.place(again);
    // Unrolled, it can leave the assembler short of predicates.
    out.line(".pragma \"nounroll\"");
    String set = word("vote.sync.ballot.b32", values.test("lt.s32", hash, 0), active);
    String differing = word("xor.b32", set, word("shr.s32", hash, Integer.SIZE - 1));
    values.move(Storage.I32, alike, word("and.b32", alike, word("not.b32", differing)));
    values.move(Storage.I32, hash, word("shl.b32", hash, 1));
    values.move(Storage.I32, left, word("sub.s32", left, 1));
    out.line("@" + values.test("ne.s32", left, 0) + " bra " + again);
    String first = word("bfind.u32", word("and.b32", alike, word("neg.s32", alike)));
    String isPeer = values.test("eq.b64", address, shuffle(Storage.I64, address, first));
    String peers = word("and.b32", alike, word("vote.sync.ballot.b32", isPeer, active));
    return word("selp.b32", peers, word("mov.u32", "%lanemask_eq"), isPeer);
  }

  /** Each turn doubles how many peers back a lane's total, and its link, reach. */
  private String scan(String term, String previous) {
    String total = values.compute(type, "mov.b" + type.bits(), term);
    String link = word("mov.b32", previous);
    String again = out.label();
    String done = out.label();
    out.place(again);
    String isLinked = values.test("ge.s32", link, 0);
    String any = out.predicate();
    out.line("vote.sync.any.pred " + any + ", " + isLinked + ", " + active);
    out.line("@!" + any + " bra " + done);
    String source = word("selp.b32", link, lane, isLinked);
    String joined = combine.apply(shuffle(type, total, source), total);
    values.move(Storage.I32, link, shuffle(Storage.I32, link, source));
    out.line("@" + isLinked + " mov.b" + type.bits() + " " + total + ", " + joined);
    out.line("bra " + again);
    out.place(done);
    return total;
  }

  private String shuffle(Storage of, String value, String source) {
    if (of.bits() == Integer.SIZE) {
      return word("shfl.sync.idx.b32", value, source, 31, active);
    }
    String low = values.register(Storage.I32);
    String high = values.register(Storage.I32);
    out.line("mov.b64 {" + low + ", " + high + "}, " + value);
    String halves = shuffle(Storage.I32, low, source) + ", " + shuffle(Storage.I32, high, source);
    return values.compute(of, "mov.b64", "{" + halves + "}");
  }

  private String word(String instruction, Object... operands) {
    return values.compute(Storage.I32, instruction, operands);
  }
}
