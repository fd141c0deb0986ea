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
  /** Lanes that differ by these bits meet at every distance that is not a multiple of 8. */
  private static final int[] PROBES = {31, 30, 28};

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

  /** A match is slow where all differ, so a whole warp looks for a few equal pairs first. */
  private String peers(String address) {
    String peers = word("mov.u32", "%lanemask_eq");
    String match = out.label();
    String done = out.label();
    if (!Boolean.getBoolean("at.match")) {
      out.line("@" + values.test("ne.s32", active, -1) + " bra " + match);
      String low = word("cvt.u32.u64", address);
      String found = null;
      for (int probe : PROBES) {
        String other = word("shfl.sync.bfly.b32", low, probe, 31, -1);
        found =
            found == null
                ? values.test("eq.u32", low, other)
                : values.test("eq.or.u32", low, other + ", " + found);
      }
      out.line("vote.sync.any.pred " + found + ", " + found + ", -1");
      out.line("@!" + found + " bra " + done);
    }
    out.place(match);
    out.line("match.any.sync.b64 " + peers + ", " + address + ", " + active);
    out.place(done);
    return peers;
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
