package dev.upsweep.cuda.runtime;

import dev.upsweep.Allocator;
import dev.upsweep.cuda.launch.Commands;
import dev.upsweep.cuda.launch.Gpu;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plan of one command that runs once, on a stream. */
final class StreamPlan extends Plan {
  private final CudaStream stream;
  private Mailboxes.@Nullable Mailbox mailbox;
  private @Nullable Status status;
  private List<Storage> resultTypes = List.of();

  StreamPlan(CudaBackend backend, CudaStream stream, @Nullable Allocator allocator) {
    super(backend, stream, allocator);
    this.stream = stream;
  }

  void plan(Command command) {
    if (command instanceof Command.Replay replay) {
      ((CudaGraph) replay.recording()).planReplay(this);
    } else if (command instanceof Command.Foreign foreign) {
      long[] addresses = foreign.columns().stream().mapToLong(Column::address).toArray();
      add(handle -> foreign.work().queue(addresses, handle));
    } else if (command instanceof Command.Copy copy && HostCopies.touchesHost(copy)) {
      add(handle -> HostCopies.run(backend, copy, handle));
    } else {
      Commands.plan(this, command);
    }
  }

  private Mailboxes.Mailbox mailbox() {
    if (mailbox == null) {
      mailbox = backend.mailboxes().take();
    }
    return mailbox;
  }

  @Override
  Status status() {
    if (status == null) {
      status = new Status(mailbox().claim(), mailbox().report(), backend.mailboxes().newTicket());
    }
    return status;
  }

  @Override
  public long mirror(List<Storage> leaves) {
    resultTypes = leaves;
    return mailbox().result();
  }

  @Override
  public Gpu.Workspace workspace(long tiles, int words) {
    Gpu.Workspace standing =
        TileTotals.slots(tiles, words) <= TileTotals.STANDING_SLOTS ? stream.nextWorkspace() : null;
    return standing != null ? standing : super.workspace(tiles, words);
  }

  /** What the command will leave for the host. */
  CudaMarker.Outbox outbox() {
    return new CudaMarker.Outbox(mailbox, sites(), resultTypes);
  }

  /** Gives back what the plan took, when none of it is running. */
  void abandon() {
    freeScratch(List.of());
    if (mailbox != null) {
      backend.mailboxes().giveBack(mailbox);
    }
  }
}
