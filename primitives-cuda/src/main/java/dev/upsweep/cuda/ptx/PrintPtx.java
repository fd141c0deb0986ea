package dev.upsweep.cuda.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.Line;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * Prints a line through the driver's {@code vprintf}, which takes the generic addresses of a format
 * and of its arguments, each aligned to its own size.
 */
final class PrintPtx {
  private final PtxWriter out;

  private PrintPtx(PtxWriter out) {
    this.out = out;
  }

  /** The values are registers, one for each of the line's kinds. */
  static void emit(PtxWriter out, Line line, List<String> values) {
    new PrintPtx(out).print(line, values);
  }

  private void print(Line line, List<String> values) {
    out.declare(
        ".extern .func (.param .b32 status) vprintf(.param .b64 format, .param .b64 arguments)");
    out.line("{");
    out.line(".local .align 8 .b8 print_values[" + Long.BYTES * Math.max(values.size(), 1) + "]");
    int offset = 0;
    for (int i = 0; i < values.size(); i++) {
      Kind kind = line.kinds().get(i);
      int bytes = kind.isWide() || kind == Kind.FLOAT || kind == Kind.BOOLEAN ? 8 : 4;
      offset = (offset + bytes - 1) / bytes * bytes;
      String argument = promoted(kind, values.get(i));
      out.line("st.local.b" + bytes * Byte.SIZE + " [print_values+" + offset + "], " + argument);
      offset += bytes;
    }
    String format = text(format(line));
    String arguments = address("local", "print_values");
    out.line(".param .b64 print_format");
    out.line("st.param.b64 [print_format], " + format);
    out.line(".param .b64 print_arguments");
    out.line("st.param.b64 [print_arguments], " + arguments);
    out.line(".param .b32 print_status");
    out.line("call (print_status), vprintf, (print_format, print_arguments)");
    out.line("}");
  }

  private static String format(Line line) {
    StringBuilder format = new StringBuilder(escaped(line.parts().get(0)));
    for (int i = 0; i < line.kinds().size(); i++) {
      format.append(conversion(line.kinds().get(i))).append(escaped(line.parts().get(i + 1)));
    }
    return format.append('\n').toString();
  }

  // A NUL would end the format.
  private static String escaped(String text) {
    return text.replace("%", "%%").replace('\0', '?');
  }

  /** Floats get enough digits to tell any two apart. */
  private static String conversion(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> "%s";
      case CHAR -> "%c";
      case BYTE, SHORT, INT -> "%d";
      case LONG -> "%lld";
      case FLOAT -> "%.9g";
      case DOUBLE -> "%.17g";
    };
  }

  private String promoted(Kind kind, String value) {
    if (kind == Kind.FLOAT) {
      String wide = out.register(Kind.DOUBLE);
      out.line("cvt.f64.f32 " + wide + ", " + value);
      return wide;
    } else if (kind == Kind.BOOLEAN) {
      return choice(Kind.LONG, "ne.u32", value + ", 0", text("true"), text("false"));
    } else if (kind == Kind.CHAR) {
      // One byte holds only ASCII.
      return choice(Kind.INT, "lt.u32", value + ", 128", value, Integer.toString('?'));
    }
    return value;
  }

  private String choice(Kind kind, String test, String compared, String ifTrue, String ifFalse) {
    String holds = out.predicate();
    String result = out.register(kind);
    out.line("setp." + test + " " + holds + ", " + compared);
    out.line(
        "selp.b" + Registers.width(kind) + " " + String.join(", ", result, ifTrue, ifFalse, holds));
    return result;
  }

  /** The address of a C string. It is written as numbers, so no text of a user's is read as PTX. */
  private String text(String text) {
    byte[] bytes = (text + '\0').getBytes(UTF_8);
    String name = "upsweep_text_" + UUID.nameUUIDFromBytes(bytes).toString().replace('-', '_');
    StringJoiner numbers = new StringJoiner(", ", "{", "}");
    for (byte each : bytes) {
      numbers.add(Integer.toString(Byte.toUnsignedInt(each)));
    }
    out.declare(".global .align 1 .b8 " + name + "[" + bytes.length + "] = " + numbers);
    return address("global", name);
  }

  private String address(String space, String variable) {
    String inSpace = out.register(Kind.LONG);
    String generic = out.register(Kind.LONG);
    out.line("mov.u64 " + inSpace + ", " + variable);
    out.line("cvta." + space + ".u64 " + generic + ", " + inSpace);
    return generic;
  }
}
