(** Theorem 1: Theorem 2's bound at α = 0, and the instance with one seller for each buyer. *)

From Gamecert Require Import MarketLemmas InstanceAgreement.

Section Instance.
  Variables (n : nat) (epsilon : R).
  Hypotheses (N : (2 <= n)%nat) (E : 0 < epsilon <= 1).
  Let m := theorem1_market n epsilon.
  Let own := map (Nat.pow 2) (seq 0 n).

  Lemma kind_own i a : kind i a = 1%nat <-> a = (2 ^ i)%nat.
  Proof.
    generalize (Nat.pow_nonzero 2 i). unfold kind.
    destruct (Nat.eqb_spec a 0), (Nat.eqb_spec a (2 ^ i)); lia.
  Qed.

  Lemma kind_other i : kind i 3 = 2%nat.
  Proof. unfold kind. destruct (Nat.eqb_spec 3 (2 ^ i)); trivial. destruct i; cbn in *; lia. Qed.

  Lemma own_is : is_profile (shape m) own /\ forall i, (i < n)%nat -> choice own i = (2 ^ i)%nat.
  Proof. apply (listed_profile _ _ n 0). intros. now apply Nat.pow_lt_mono_r; auto. Qed.

  Lemma created_own i s : (i < n)%nat -> created m i s = if kind i (choice s i) =? 1 then 1 else 0.
  Proof.
    intros I. unfold created. cbn [loss m theorem1_market]. rewrite others_const by trivial.
    generalize (le_INR _ _ N). destruct (kind _ _) as [|[|[|[|]]]]; cbn; intros; field; lra.
  Qed.

  Lemma only_own : only_equilibrium m own.
  Proof.
    assert (G : forall i a, effective m i a = gain m i a)
      by (intros; unfold effective, effective_utility; cbn [alpha m theorem1_market]; ring).
    destruct own_is as [V C]. intros t. rewrite equilibrium_effective by easy. split.
    - intros [T top]. apply (same_profile _ _ _ _ T V). intros i I. rewrite C by trivial.
      apply kind_own.
      generalize (proj2 (top i I) _ (valid_choice m own i V I)). rewrite !G, C by trivial.
      cbn [gain m theorem1_market].
      rewrite (proj2 (kind_own i _) eq_refl).
      destruct (kind _ _) as [|[|[|[|]]]]; trivial; cbn; lra.
    - intros ->. split; trivial. intros i I. split; [now apply valid_choice|]. intros b _.
      rewrite !G, C by trivial. cbn [gain m theorem1_market].
      rewrite (proj2 (kind_own i _) eq_refl).
      destruct (kind _ _) as [|[|[|[|]]]]; cbn; lra.
  Qed.

  Lemma welfare_kinds s : welfare m s = sum n (fun i => if kind i (choice s i) =? 2 then 1 - epsilon
    else 0).
  Proof.
    rewrite welfare_by_buyer. apply sum_ext. intros i I. rewrite created_own by trivial.
    cbn [gain m theorem1_market]. destruct (kind _ _) as [|[|[|[|]]]]; cbn; lra.
  Qed.

  Lemma own_loses : loses m (INR n * (1 - epsilon)) own.
  Proof.
    assert (zero : welfare m own = 0).
    { rewrite welfare_kinds, (sum_zero n); [ring|]. intros i I.
      now rewrite (proj2 (kind_own i _) (proj2 own_is i I)). }
    unfold loses, within. rewrite zero, <- sum_const. split.
    - intros t _. rewrite Rminus_0_r, welfare_kinds. apply sum_le. intros. destruct (_ =? 2); lra.
    - exists (repeat 3%nat n). split; [apply uniform_profile, (Nat.pow_le_mono_r 2 2 n); auto|].
      rewrite Rminus_0_r, welfare_kinds. apply sum_ext. intros. unfold choice.
      now rewrite nth_repeated, kind_other.
  Qed.

  Lemma within_model : is_market n n 0 m.
  Proof.
    repeat apply conj; trivial.
    - intros i a _ _. cbn [gain m theorem1_market]. destruct (kind _ _) as [|[|[|[|]]]]; cbn; lra.
    - intros i j a b _ _ _ _ _. cbn [loss m theorem1_market]. generalize (le_INR _ _ N).
      destruct (kind _ _) as [|[|[|[|]]]]; cbn; try lra. left. apply Rdiv_lt_0_compat; lra.
    - intros i s I _. rewrite created_own by trivial. destruct (_ =? 1); lra.
  Qed.
End Instance.

Theorem theorem_1_proved : theorem_1.
Proof.
  split.
  - intros m K separate none. split.
    + intros i I. split; [now apply greatest_index|]. intros a [A top].
      apply (dominance m separate i K I). split; trivial. intros b B%top.
      unfold effective, effective_utility. rewrite none. lra.
    + intros model s E t T. generalize (equilibrium_within m separate s model ltac:(lra) E t T).
      rewrite none. lra.
  - intros n epsilon N E. exists (theorem1_market n epsilon). eexists.
    split; [now apply within_model|]. split; [easy|].
    split; [now apply only_own | now apply own_loses].
Qed.
