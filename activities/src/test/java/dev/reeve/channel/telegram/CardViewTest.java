package dev.reeve.channel.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Scope;
import dev.reeve.record.approval.Waiter;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CardViewTest {
  @Property(tries = 300, seed = "6")
  void aCardIsOneMessageThatCanBeApprovedOnlyIfItHoldsAllOfItsSubjectAndReason(
      @ForAll ApprovalRequest.Kind kind,
      @ForAll @IntRange(min = 1, max = 400) int length,
      @ForAll @IntRange(max = 2_000) int reasonLength,
      @ForAll boolean settled) {
    String noise = "\u202e\n<&".repeat(2_000);
    var waiter = new Waiter("session/a", "call", null);
    var card =
        new Approval(
            "ap_0123456789ab",
            kind,
            999_999,
            settled ? Approval.Status.DENIED : Approval.Status.PENDING,
            "&\u200b".repeat(length),
            null,
            List.of("yes"),
            "<".repeat(reasonLength) + "\u202e.",
            List.of(),
            List.of(waiter, waiter),
            Instant.EPOCH,
            Instant.EPOCH,
            settled
                ? new Approval.Decision(noise, Instant.EPOCH, Scope.SESSION, null, noise)
                : null,
            null);
    var view = new CardView(card, Collections.nCopies(CardView.MOST_ASKERS, noise), false);

    String text = view.message().plain();

    assertThat(text).contains(settled ? "Denied" : "Expires").doesNotContain("\u202e", "\u200b");
    assertThat(text).endsWith(settled ? "…" : ".");
    boolean whole =
        text.contains("&<U+200B>".repeat(length) + "\n\n1. yes")
            && text.contains("Why: " + "<".repeat(reasonLength) + "<U+202E>.\n");
    assertThat(CardView.whole(card))
        .contains("<".repeat(reasonLength) + "<U+202E>.", "&<U+200B>".repeat(length));
    List<Press.Choice> choices =
        Stream.ofNullable(view.buttons())
            .flatMap(markup -> Arrays.stream(markup.inlineKeyboard()))
            .flatMap(Arrays::stream)
            .map(button -> Press.parse(button.callbackData()).orElseThrow().choice())
            .toList();
    assertThat(choices.isEmpty()).isEqualTo(settled);
    assertThat(choices.stream().anyMatch(choice -> choice != Press.Choice.DENY))
        .isEqualTo(whole && !settled);
  }
}
