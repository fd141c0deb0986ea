package dev.upsweep.conformance.contract;

import dev.upsweep.Policy;
import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.Oracle;
import dev.upsweep.testkit.contract.AdjointContract;
import dev.upsweep.testkit.contract.AtomicContract;
import dev.upsweep.testkit.contract.CompositionContract;
import dev.upsweep.testkit.contract.FailureContract;
import dev.upsweep.testkit.contract.FlatArrayContract;
import dev.upsweep.testkit.contract.FunctionContract;
import org.junit.jupiter.api.Nested;

/** Some contracts again, with every call under the oracle. */
@OnPolicies({"cuda", "reference"})
class VerifiedTest {
  @Nested
  class Atomics extends AtomicContract {
    @Override
    protected Policy configured(Policy policy) {
      return Oracle.verifying(policy);
    }
  }

  @Nested
  class Adjoints extends AdjointContract {
    @Override
    protected Policy configured(Policy policy) {
      return Oracle.verifying(policy);
    }
  }

  @Nested
  class FlatArrays extends FlatArrayContract {
    @Override
    protected Policy configured(Policy policy) {
      return Oracle.verifying(policy);
    }
  }

  @Nested
  class Compositions extends CompositionContract {
    @Override
    protected Policy configured(Policy policy) {
      return Oracle.verifying(policy);
    }
  }

  @Nested
  class Failures extends FailureContract {
    @Override
    protected Policy configured(Policy policy) {
      return Oracle.verifying(policy);
    }
  }

  @Nested
  class Functions extends FunctionContract {
    @Override
    protected Policy configured(Policy policy) {
      return Oracle.verifying(policy);
    }
  }
}
