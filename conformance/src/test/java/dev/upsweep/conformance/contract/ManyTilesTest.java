package dev.upsweep.conformance.contract;

import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.contract.ManyTilesContract;
import org.junit.jupiter.api.Tag;

@OnPolicies({"cuda", "cpu"})
@Tag("sanitizer")
class ManyTilesTest extends ManyTilesContract {}
