package dev.upsweep.cpu;

import dev.upsweep.lambda.Kind;
import dev.upsweep.spi.Storage;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes a subclass of {@link Loop}, whose values all live in typed local variables. */
final class Bytecode {
  static final int COLUMNS = 1;
  static final Local FROM = new Local(2, Kind.INT);
  static final Local TO = new Local(3, Kind.INT);
  static final Local DISTANCE = new Local(4, Kind.INT);
  static final int ENVIRONMENT = 5;

  /** A variable of one of the four kinds that the JVM computes in. */
  record Local(int slot, Kind kind) {}

  final MethodVisitor out;
  private final ClassWriter file = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
  private int slots = ENVIRONMENT + 1;

  Bytecode() {
    String loop = Type.getInternalName(Loop.class);
    file.visit(Opcodes.V17, Opcodes.ACC_FINAL, loop + "$Generated", null, loop, null);
    MethodVisitor constructor = file.visitMethod(0, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, loop, "<init>", "()V", false);
    constructor.visitInsn(Opcodes.RETURN);
    constructor.visitMaxs(0, 0);
    String descriptor =
        "("
            + Type.getDescriptor(Words[].class)
            + "III"
            + Type.getDescriptor(Environment.class)
            + ")I";
    out = file.visitMethod(0, "run", descriptor, null, null);
  }

  /** The bytes of code so far. */
  int size() {
    Label end = new Label();
    out.visitLabel(end);
    return end.getOffset();
  }

  byte[] finish() {
    out.visitMaxs(0, 0);
    return file.toByteArray();
  }

  static Type type(Kind kind) {
    return switch (kind) {
      case LONG -> Type.LONG_TYPE;
      case FLOAT -> Type.FLOAT_TYPE;
      case DOUBLE -> Type.DOUBLE_TYPE;
      default -> Type.INT_TYPE;
    };
  }

  Local local(Kind kind) {
    Local local = new Local(slots, kind.computational());
    slots += type(kind).getSize();
    return local;
  }

  /** Moves the top of the stack to a new variable. */
  Local save(Kind kind) {
    Local local = local(kind);
    store(local);
    return local;
  }

  int saveReference() {
    out.visitVarInsn(Opcodes.ASTORE, slots);
    return slots++;
  }

  void loadReference(int slot) {
    out.visitVarInsn(Opcodes.ALOAD, slot);
  }

  void load(Local local) {
    out.visitVarInsn(type(local.kind()).getOpcode(Opcodes.ILOAD), local.slot());
  }

  void store(Local local) {
    out.visitVarInsn(type(local.kind()).getOpcode(Opcodes.ISTORE), local.slot());
  }

  void push(Object constant) {
    out.visitLdcInsn(constant);
  }

  void pushEnum(Enum<?> constant) {
    Type type = Type.getType(constant.getDeclaringClass());
    out.visitFieldInsn(
        Opcodes.GETSTATIC, type.getInternalName(), constant.name(), type.getDescriptor());
  }

  /** The instruction that does for a kind what this one does for ints. */
  void typed(int opcode, Kind kind) {
    out.visitInsn(type(kind).getOpcode(opcode));
  }

  void field(Class<?> owner, String name, Class<?> type) {
    out.visitFieldInsn(
        Opcodes.GETFIELD, Type.getInternalName(owner), name, Type.getDescriptor(type));
  }

  void callStatic(Class<?> owner, String name, String descriptor) {
    out.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  void call(Class<?> owner, String name, String descriptor) {
    out.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, Type.getInternalName(owner), name, descriptor, false);
  }

  /** Takes the jump's operands off the stack, and runs one of the two. */
  void choose(int jump, Runnable ifJumped, Runnable otherwise) {
    Label jumped = new Label();
    Label done = new Label();
    out.visitJumpInsn(jump, jumped);
    otherwise.run();
    out.visitJumpInsn(Opcodes.GOTO, done);
    out.visitLabel(jumped);
    ifJumped.run();
    out.visitLabel(done);
  }

  /** Pushes 1 if the jump would be taken, and otherwise 0. */
  void truth(int jump) {
    choose(jump, () -> push(1), () -> push(0));
  }

  /** Java's cast. */
  void cast(Kind from, Kind to) {
    int source = from.computational().compareTo(Kind.INT);
    int target = to.computational().compareTo(Kind.INT);
    if (source != target) {
      // The twelve casts are in the order of their kinds, as are the kinds from INT on.
      out.visitInsn(Opcodes.I2L + 3 * source + (target > source ? target - 1 : target));
    }
  }

  /** The integer kind of the same width. */
  static Kind word(Kind kind) {
    return kind.isWide() ? Kind.LONG : Kind.INT;
  }

  void fromWord(Kind kind) {
    if (kind == Kind.FLOAT) {
      callStatic(Float.class, "intBitsToFloat", "(I)F");
    } else if (kind == Kind.DOUBLE) {
      callStatic(Double.class, "longBitsToDouble", "(J)D");
    }
  }

  void toWord(Kind kind) {
    if (kind == Kind.FLOAT) {
      callStatic(Float.class, "floatToRawIntBits", "(F)I");
    } else if (kind == Kind.DOUBLE) {
      callStatic(Double.class, "doubleToRawLongBits", "(D)J");
    }
  }

  /** From a long of {@linkplain Kind raw bits}. */
  void fromBits(Kind kind) {
    cast(Kind.LONG, word(kind));
    fromWord(kind);
  }

  void toBits(Kind kind) {
    toWord(kind);
    if (kind == Kind.FLOAT) {
      zeroExtend();
    } else {
      cast(word(kind), Kind.LONG);
    }
  }

  void zeroExtend() {
    callStatic(Integer.class, "toUnsignedLong", "(I)J");
  }

  /** From stored bits, as {@link Words} hold them, to the value that Java sees. */
  void widen(Storage type) {
    switch (type) {
      case BOOL -> {
        // Negation sets the sign of any byte but 0, with no branch to mispredict.
        out.visitInsn(Opcodes.INEG);
        push(Integer.SIZE - 1);
        out.visitInsn(Opcodes.IUSHR);
      }
      case I8 -> out.visitInsn(Opcodes.I2B);
      case I16 -> out.visitInsn(Opcodes.I2S);
      case U32 -> zeroExtend();
      case F16 -> {
        throughHalf("widen");
        fromWord(Kind.FLOAT);
      }
      default -> fromWord(type.kind());
    }
  }

  void narrow(Storage type) {
    toWord(type.kind());
    switch (type) {
      case I8, U8, I16, U16 -> {
        push((1 << type.bits()) - 1);
        out.visitInsn(Opcodes.IAND);
      }
      case U32 -> out.visitInsn(Opcodes.L2I);
      case F16 -> throughHalf("narrow");
      default -> {}
    }
  }

  private void throughHalf(String method) {
    pushEnum(Storage.F16);
    out.visitInsn(Opcodes.SWAP);
    zeroExtend();
    call(Storage.class, method, "(J)J");
    out.visitInsn(Opcodes.L2I);
  }
}
