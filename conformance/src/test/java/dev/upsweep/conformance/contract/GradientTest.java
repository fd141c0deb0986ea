package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.GradientContract;

@OnPolicies
class GradientTest extends GradientContract {}
