package dev.upsweep.internal;

import dev.upsweep.spi.Command;
import dev.upsweep.spi.Marker;
import dev.upsweep.spi.Verifier;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/**
 * Queues one command behind the work that conflicts with it, and records what it reads and writes,
 * for later commands to wait for and to inherit failures from.
 */
final class Submission {
  /** How a command uses one allocation. */
  static final class Access {
    final Allocation allocation;
    boolean reads;
    boolean writes;
    boolean writesWhole;

    Access(Allocation allocation) {
      this.allocation = allocation;
    }
  }

  private final StreamPolicy policy;
  // In the order of their ids, which is the order that they are locked in.
  private final List<Access> accesses = new ArrayList<>(4);
  private final List<Supplier<Job>> sequels = new ArrayList<>(0);
  private List<Verifier.Issued> recorded = List.of();

  Submission(StreamPolicy policy) {
    this.policy = policy;
  }

  Access access(Allocation allocation) {
    int at = accesses.size();
    while (at > 0 && accesses.get(at - 1).allocation.id() >= allocation.id()) {
      at--;
    }
    if (at == accesses.size() || accesses.get(at).allocation != allocation) {
      accesses.add(at, new Access(allocation));
    }
    return accesses.get(at);
  }

  Submission reading(Allocation allocation) {
    access(allocation).reads = true;
    return this;
  }

  Submission writing(Allocation allocation, boolean whole) {
    Access access = access(allocation);
    access.writes = true;
    access.writesWhole |= whole;
    return this;
  }

  /**
   * Adds work that no other thread's may precede, and that is dropped if the command is known to
   * have failed. It can use only allocations that the command does, whose locks it runs under.
   */
  void followedBy(Supplier<Job> sequel) {
    sequels.add(sequel);
  }

  /** Tells the policy's verifier what a replay runs. */
  void replaying(List<Verifier.Issued> commands) {
    recorded = commands;
  }

  private Job runSequels(Job first) {
    if (first != Job.UNREPLAYED && first.marker().isSettled() && first.marker().failure() != null) {
      return first;
    }
    Job last = first;
    for (Supplier<Job> sequel : sequels) {
      last = sequel.get();
    }
    return last;
  }

  Job submit(Command command) {
    Recorder recorder = policy.context().recorder();
    if (recorder != null) {
      recorder.add(command, accesses, policy.context().verifier() != null);
      return runSequels(Job.UNREPLAYED);
    }
    List<Lock> held = new ArrayList<>(accesses.size());
    try {
      for (Access access : accesses) {
        Lock lock = access.allocation.lock(access.writes);
        lock.lock();
        held.add(lock);
      }
      return runSequels(queue(command));
    } finally {
      held.forEach(Lock::unlock);
      Reference.reachabilityFence(policy);
    }
  }

  private Job queue(Command command) {
    Context context = policy.context();
    List<Marker> after = new ArrayList<>();
    for (Marker marker : context.after()) {
      if (marker.stream().backend() == policy.backend()) {
        after.add(marker);
      } else {
        marker.await();
      }
    }
    List<Job.Suspect> suspects = List.of();
    for (Access access : accesses) {
      Job writer = access.allocation.writer();
      if (writer == Job.UNREPLAYED && (access.reads || !(command instanceof Command.Replay))) {
        writer.join();
      }
      access.allocation.uses(access.writes).forEach(after::add);
      if (access.reads) {
        suspects = Job.union(suspects, writer.suspects());
      }
    }

    Marker marker = start(command, after);

    if (marker.canFail()) {
      Job.Suspect suspect = new Job.Suspect(marker);
      context.failures().add(suspect);
      suspects = Job.union(suspects, List.of(suspect));
    }
    Job job = new Job(marker, suspects);
    for (Access access : accesses) {
      Allocation allocation = access.allocation;
      if (access.writesWhole) {
        allocation.written(job);
      } else if (access.writes) {
        allocation.written(new Job(marker, Job.union(suspects, allocation.writer().suspects())));
      } else {
        allocation.read(marker);
      }
    }
    Owner owner = context.owner();
    if (owner != null) {
      owner.queued(marker);
    }
    return job;
  }

  private Marker start(Command command, List<Marker> after) {
    Verifier verifier = policy.context().verifier();
    if (verifier == null || !Verification.applies(command, accesses)) {
      return policy.stream().submit(command, after, policy.allocator());
    }
    after.forEach(Marker::await);
    return verifier.run(
        new Verifier.Request(
            Verification.issuedHere(command),
            policy.stream(),
            policy.allocator(),
            Verification.sizes(accesses),
            recorded));
  }
}
