package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.FlatArrayContract;

@OnPolicies
class FlatArrayTest extends FlatArrayContract {}
