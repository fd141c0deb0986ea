package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.UnorderedScatterContract;

@OnPolicies
class UnorderedScatterTest extends UnorderedScatterContract {}
