/**
 * The API, which is the module {@code dev.upsweep}, and every backend.
 *
 * <p>A package whose records or fields are used by lambdas must be opened to {@code
 * dev.upsweep.lambda}.
 */
module dev.upsweep.all {
  requires transitive dev.upsweep;
  requires dev.upsweep.cpu;
  requires dev.upsweep.cuda;
  requires dev.upsweep.reference;
}
