package dev.upsweep.conformance.contract;

import dev.upsweep.Policy;
import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.GradientContract;

/** The finite check raises no false alarm in any call's backward pass, and changes no gradient. */
@OnPolicies({"cpu", "reference"})
class CheckedGradientsTest extends GradientContract {
  @Override
  protected Policy configured(Policy policy) {
    return policy.withFiniteCheck();
  }
}
