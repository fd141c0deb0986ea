/** Seeded input generators and known answers. */
module dev.upsweep.testdata {
  requires transitive dev.upsweep;

  exports dev.upsweep.testdata;

  // The generators are lambdas that capture records.
  opens dev.upsweep.testdata to
      dev.upsweep.lambda;
}
