(** Theorem 8 is tight: buying is dominant, and each buyer who joins lowers welfare. *)

From Gamecert Require Import MarketLemmas InstanceAgreement.

Section Instance.
  Variables (n : nat) (epsilon : R).
  Hypotheses (N : (2 <= n)%nat) (E : 0 < epsilon <= 1 / 2).
  Let m := theorem8_market n epsilon.
  Let f := 1 / (INR n - 1).
  Let valid := is_profile (shape m).
  Let buying s i := INR (choice s i).

  Lemma shares : 0 < f /\ (INR n - 1) * f = 1.
  Proof. apply le_INR in N. cbn in N. split; [apply Rdiv_lt_0_compat | unfold f; field]; lra. Qed.

  Lemma tables i j a b : (a < 2)%nat -> (b < 2)%nat ->
    0 <= INR a <= 1 /\ gain m i a = (1 / 2 + epsilon) * INR a /\ loss m i j a b
      = f / 2 * (INR a + INR b).
  Proof. intros. destruct a as [|[|]], b as [|[|]]; try lia; cbn; fold f; lra. Qed.

  Lemma mirrored : symmetric m.
  Proof. intros i j a b _ _ _ A B. generalize (tables i j a b A B) (tables j i b a B A). lra. Qed.

  Lemma utility_buying i s : valid s -> (i < n)%nat ->
    utility m i s = epsilon * buying s i - f / 2 * others m i (buying s).
  Proof.
    intros V I. assert (C := fun j => valid_choice m s j V).
    rewrite (proj1 (symmetric_utility m mirrored i s V I)),
      (proj1 (proj2 (tables i i _ _ (C i I) (C i I)))).
    unfold created. rewrite (others_ext m i _ (fun j => f / 2 * (buying s i + buying s j)))
      by (intros; apply tables; now apply C).
    rewrite !others_is, sum_scale, sum_add, sum_const by trivial. change (buyers m) with n.
    fold (buying s i).
    generalize (f_equal (Rmult (buying s i)) (proj2 shares)). lra.
  Qed.

  Lemma welfare_buying s : valid s -> welfare m s = (epsilon - 1 / 2) * sum n (buying s).
  Proof.
    intros V. unfold welfare. change (buyers m) with n.
    rewrite (sum_ext n _ (fun i => (epsilon + f / 2) * buying s i - f / 2 * sum n (buying s))).
    - rewrite sum_minus, sum_scale, sum_const.
      generalize (f_equal (Rmult (sum n (buying s))) (proj2 shares)). lra.
    - intros i I. rewrite utility_buying, others_is by trivial. change (buyers m) with n. ring.
  Qed.

  Lemma switch i s a : valid s -> (i < n)%nat -> (a < 2)%nat ->
    utility m i (deviate s i a) - utility m i s = epsilon * (INR a - buying s i).
  Proof.
    intros V I A. rewrite !utility_buying by (trivial; now apply valid_deviate).
    rewrite (others_ext m i _ (buying s)) by (intros; unfold buying; now rewrite deviate_other).
    unfold buying at 1. rewrite (own_choice m) by trivial. ring.
  Qed.

  Lemma all_buy : only_equilibrium m (repeat 1%nat n).
  Proof.
    assert (all : valid (repeat 1%nat n)) by (apply uniform_profile; auto).
    intros t. rewrite equilibrium_iff. split.
    - intros [V stable]. apply (same_profile _ _ _ _ V all). intros i I. unfold choice at 2.
      rewrite nth_repeated by trivial.
      generalize (stable i 1%nat I (le_n 2)) (switch i t 1 V I (le_n 2)) (valid_choice m t i V I).
      unfold buying.
      destruct (choice t i); cbn [INR orders m theorem8_market]; [lra | lia].
    - intros ->. split; trivial. intros i a I A.
      generalize (switch i _ a all I A) (proj1 (tables i i a a A A)).
      unfold buying, choice. rewrite nth_repeated by trivial. cbn [INR]. nra.
  Qed.

  Lemma all_lose : loses m (INR n * (1 / 2 - epsilon)) (repeat 1%nat n).
  Proof.
    assert (W : forall a, (a < 2)%nat ->
      welfare m (repeat a n) = (epsilon - 1 / 2) * (INR n * INR a)).
    { intros a A. rewrite welfare_buying, <- sum_const by now apply uniform_profile. f_equal.
      apply sum_ext. intros. unfold buying, choice. now rewrite nth_repeated. }
    split.
    - intros t T. rewrite W, welfare_buying by auto. cbn [INR].
      assert (0 <= sum n (buying t)) by (apply sum_nonneg; intros; apply pos_INR). nra.
    - exists (repeat O n). split; [apply uniform_profile; cbn; lia|]. rewrite !W by auto. cbn. lra.
  Qed.

  Lemma within_model : is_market n 1 0 m.
  Proof.
    destruct shares as [F whole].
    assert (L : forall i j a b, (a < 2)%nat -> (b < 2)%nat -> 0 <= loss m i j a b <= f).
    { intros i j a b A B.
      destruct (tables i j a b A B) as (? & _ & ->), (tables i j b a B A) as [? _]. nra. }
    repeat apply conj; trivial.
    - intros i a _ A. destruct (tables i i a a A A) as (? & -> & _). nra.
    - intros i j a b _ _ _ A B. now apply L.
    - intros i s I S. eapply Rle_trans; [apply (others_le m i _ (fun _ => f))|].
      + intros. apply L; now apply (valid_choice m).
      + rewrite others_const by trivial. now right.
  Qed.
End Instance.

Theorem theorem_8_tight_proved : theorem_8_tight.
Proof.
  intros n epsilon N E. exists (theorem8_market n epsilon), (repeat 1%nat n).
  auto 6 using within_model, mirrored, all_buy, all_lose.
Qed.
