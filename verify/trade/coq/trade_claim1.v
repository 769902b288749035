(** trade.claim1: For any sequence, grid $Q$ and price $p$, $\sum_t GFT_t(p) \le 2 \max_{q \in Q}
    \sum_t GFT_t(q) + \delta(Q) T$. So any learner's 2-regret is at most twice its regret against
    $Q$, plus $\delta(Q) T$. *)

From Gamecert Require Import Sums Trade.

Definition statement : Prop :=
  forall v Q n delta p, is_grid Q n delta -> in_unit p ->
    exists k, (k <= n)%nat /\
      total v p p <= 2 * total v (Q k) (Q k) + delta * INR (rounds v) /\
      (* The benchmark may use two prices, and [earned] is any learner's expected gain. *)
      forall q earned,
        total v p q - 2 * earned <= 2 * (total v (Q k) (Q k) - earned) + delta * INR (rounds v).

Lemma bracketed (Q : nat -> R) p n : Q O <= p <= Q (S n) ->
  exists k, (k <= n)%nat /\ Q k <= p <= Q (S k).
Proof.
  induction n; intros H; [now exists O|].
  destruct (Rle_dec p (Q (S n))); [destruct IHn as (k & K & B) | exists (S n)]; intuition eauto;
    lra.
Qed.

Theorem proved : statement.
Proof.
  intros v Q [|n] delta p (first & last & gaps) P; [lra|].
  destruct (bracketed Q p n) as (k & K & B); [now rewrite first, last|].
  specialize (gaps k ltac:(lia)).
  assert (H : forall q, total v p q <=
              total v (Q k) (Q k) + total v (Q (S k)) (Q (S k)) + INR (rounds v) * delta).
  { intros. unfold total. rewrite <- sum_const, <- !sum_add. apply sum_le. intros t _.
    unfold gain_in, gft. branches; lra. }
  destruct (Rle_dec (total v (Q k) (Q k)) (total v (Q (S k)) (Q (S k))));
    [exists (S k) | exists k]; (split; [lia|]);
    (split; [specialize (H p) | intros q earned; specialize (H q)]); lra.
Qed.
