module com.example.consumer {
  requires dev.upsweep.all;

  opens com.example.consumer to
      dev.upsweep.lambda;
}
