(** Lemma 4 and Theorems 6 and 8, from the potential. *)

From Gamecert Require Import MarketLemmas.
From Gamecert Require MarketResponses.

Theorem lemma_4_proved : lemma_4.
Proof.
  intros m half. split; [intros i j a b; cbn; lra|]. intros i s.
  split; [|unfold transaction_cost, transfer; cbn; ring].
  rewrite !utility_is, half. cbn [alpha gain symmetrised].
  replace (suffered (symmetrised m) i s) with (/ 2 * (created m i s + suffered m i s)); [lra|].
  unfold created, suffered, others. rewrite <- sum_add, <- sum_scale. apply sum_ext.
  intros j _. cbn. destruct (j =? i); lra.
Qed.

Theorem theorem_6_proved : theorem_6.
Proof.
  intros m K mirrored. split; [|split].
  - destruct (potential_maximum m mirrored K) as (s & E & _). eauto.
  - intros i s I S.
    destruct (greatest_index (fun a => utility m i (deviate s i a)) _ K) as (a & A & top).
    destruct (Rle_dec (utility m i (deviate s i a)) (utility m i s)).
    + exists s, (choice s i). rewrite deviate_same. repeat split; auto using valid_choice.
      intros b B%top. lra.
    + now exists (deviate s i a), a.
  - intros run N start turns.
    assert (mover : forall k, (k mod buyers m < buyers m)%nat)
      by (intro; apply Nat.mod_upper_bound; lia).
    assert (valid : forall k, is_profile (shape m) (run k)).
    { induction k; trivial. destruct (turns k) as (a & A & -> & _). now apply valid_deviate. }
    destruct (best_profile (shape m) (potential m) (fun s => exists k, s = run k))
      as (s & [k ->] & top); [now intros ? [k ->] | now exists (run O), O |].
    assert (rest : forall later, run (later + k)%nat = run k).
    { induction later as [|d IH]; trivial. cbn.
      destruct (turns (d + k)%nat) as (a & A & E & _ & stay).
      rewrite IH in *. apply stay.
      generalize (potential_is_exact m mirrored _ _ a (valid k) (mover (d + k)%nat) A).
      rewrite <- E. assert (potential m (run (S (d + k))) <= potential m (run k)) by eauto. lra. }
    exists k. split; trivial. apply equilibrium_iff. split; trivial. intros i b I B.
    pose (d := (i + k * (buyers m - 1))%nat).
    destruct (turns (d + k)%nat) as (a & _ & _ & best & _).
    change (S (d + k)) with (S d + k)%nat in best. rewrite !rest in best.
    rewrite <- (Nat.mod_unique (d + k) (buyers m) k i I) in best by (unfold d; nia). auto.
Qed.

Theorem theorem_8_proved : theorem_8.
Proof.
  intros m K mirrored ranges.
  assert (range : forall s, is_profile (shape m) s -> 0 <= total_loss m s <= INR (buyers m))
    by (destruct ranges; auto using total_range).
  destruct (potential_maximum m mirrored K) as (s & E & top). exists s. split; trivial.
  intros t T. generalize (top t T) (range t T) (range s (proj1 E)).
  rewrite !welfare_is. unfold potential. lra.
Qed.

Theorem theorem_8_joint_proved : theorem_8_joint.
Proof.
  intros m K model half. destruct (lemma_4_proved m half) as [mirrored same].
  assert (W : forall s, welfare (symmetrised m) s = welfare m s)
    by (intros; apply sum_ext; intros; apply same).
  destruct (theorem_8_proved (symmetrised m) K mirrored) as (s & [V stable] & near).
  - left. intros s V. generalize (W s) (total_range m s model V). rewrite !welfare_is.
    cbn [buyers gain symmetrised]. lra.
  - exists s. split; [split; trivial|].
    + intros i a I A. rewrite <- !(fun s => proj1 (same i s)). now apply stable.
    + intros t T. rewrite <- !W. now apply near.
Qed.
