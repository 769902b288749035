(** Theorem 7: the instance, its optimum and two of its equilibria. *)

From Gamecert Require Import MarketLemmas InstanceAgreement.

Lemma sum_two_level n (f : nat -> R) x y : (0 < n)%nat ->
  (forall j, (j < n)%nat -> f j = if j =? 0 then x else y) -> sum n f = x + (INR n - 1) * y.
Proof.
  intros N H. rewrite (sum_ext n f _ H). clear H. induction N; [cbn; ring|].
  cbn [sum]. rewrite IHN, S_INR. destruct m; [easy | cbn [Nat.eqb]; ring].
Qed.

Section Instance.
  Variables (n : nat) (epsilon : R).
  Hypotheses (N : (2 <= n)%nat) (E : 0 < epsilon <= 1 / 6).
  Let m := theorem7_market n epsilon.
  Let f := 1 / (INR n - 1).

  Lemma shares : 0 < f <= 1 /\ 0 <= f * epsilon /\ f * epsilon <= epsilon /\ f * epsilon <= f / 6 /\
                 INR n * f = 1 + f /\ INR n * f * epsilon = (1 + f) * epsilon.
  Proof.
    apply le_INR in N. cbn in N. assert (H : INR n * f = 1 + f) by (unfold f; field; lra).
    assert (0 < f <= 1) by (split; nra). rewrite H. repeat split; nra.
  Qed.

  Ltac order a :=
    destruct a as [|[|[|[|a]]]]; [| | | |exfalso; cbn [orders m theorem7_market] in *; lia].
  Ltac calculate := cbn; fold f; lra.

  Lemma mirrored : symmetric m.
  Proof. intros [|i] [|j] a b _ _ D A B; try easy. order a; order b; reflexivity. Qed.

  Lemma loss_range i j a b : (a < 4)%nat -> (b < 4)%nat -> 0 <= loss m i j a b <= f.
  Proof.
    intros A B. assert (H := shares). destruct i; [|destruct j]; order a; order b; calculate.
  Qed.

  Lemma within_model : is_market n 2 0 m.
  Proof.
    repeat apply conj; trivial.
    - now intros [|i].
    - intros [|i] a _ A; order a; calculate.
    - intros i j a b _ _ _ A B. now apply loss_range.
    - intros i s I S. eapply Rle_trans; [apply (others_le m i _ (fun _ => f))|].
      + intros. apply loss_range; now apply (valid_choice m).
      + rewrite others_const by trivial. generalize shares. cbn [buyers m theorem7_market]. lra.
  Qed.

  (** The first buyer has the order a, and all the others have b. *)
  Let two_level (a b : nat) := map (fun i => if i =? 0 then a else b) (seq 0 n).

  Lemma two_level_is a b : (a < 4)%nat -> (b < 4)%nat -> is_profile (shape m) (two_level a b) /\
    forall i, (i < n)%nat -> choice (two_level a b) i = if i =? 0 then a else b.
  Proof.
    intros. apply (listed_profile 4 (fun i => if i =? 0 then a else b) n 0). intros.
    now destruct (_ =? 0).
  Qed.

  Let payoff a b i c := gain m i c -
    if i =? 0 then (INR n - 1) * loss m 0 1 c b else loss m 1 0 c a + (INR n - 2) * loss m 1 2 c b.

  Lemma deviation a b i c : (a < 4)%nat -> (b < 4)%nat -> (i < n)%nat -> (c < 4)%nat ->
    utility m i (deviate (two_level a b) i c) = payoff a b i c.
  Proof.
    intros A B I C. destruct (two_level_is a b A B) as [V S].
    rewrite (proj1 (symmetric_utility m mirrored i _ (valid_deviate m _ i c V I C) I)).
    unfold created, payoff. rewrite (own_choice m) by trivial. f_equal.
    rewrite (others_ext m i _ (fun j => loss m i j c (if j =? 0 then a else b)))
      by (intros; now rewrite deviate_other, S).
    destruct i.
    - rewrite (others_ext m 0 _ (fun _ => loss m 0 1 c b)), others_const; trivial. now intros [|j].
    - rewrite others_is, (sum_two_level _ _ (loss m 1 0 c a) (loss m 1 2 c b)); trivial;
        [cbn - [entry INR]; ring | cbn; lia | now intros [|j]].
  Qed.

  Lemma staying a b i : (a < 4)%nat -> (b < 4)%nat -> (i < n)%nat ->
    utility m i (two_level a b) = payoff a b i (if i =? 0 then a else b).
  Proof.
    intros A B I. rewrite <- deviation by (trivial; now destruct i).
    now rewrite <- (proj2 (two_level_is a b A B) i I), deviate_same.
  Qed.

  Lemma two_level_welfare a b : (a < 4)%nat -> (b < 4)%nat ->
    welfare m (two_level a b) = payoff a b 0 a + (INR n - 1) * payoff a b 1 b.
  Proof.
    intros A B. apply sum_two_level; [cbn; lia|]. intros i I. rewrite staying by trivial.
    now destruct i.
  Qed.

  Lemma stable a b : (a, b) = (2, 2)%nat \/ (a, b) = (1, 3)%nat -> equilibrium m (two_level a b).
  Proof.
    assert (H := shares). intros [[= -> ->] | [= -> ->]]; apply equilibrium_iff;
      (split; [apply two_level_is; lia|]); intros i c I C; rewrite deviation, staying
        by (trivial; lia);
      unfold payoff; destruct i; order c; calculate.
  Qed.

  (** Count the first buyer's pairs, and drop the losses of all others. *)
  Lemma optimum s : is_profile (shape m) s -> welfare m s <= INR n - 6 * epsilon.
  Proof.
    intros V. assert (H := shares). assert (first : (0 < n)%nat) by lia.
    assert (C := fun i => valid_choice m s i V). assert (A := C O first).
    rewrite welfare_by_buyer, (sum_split _ _ 0 first).
    fold (others m 0 (fun i => gain m i (choice s i) - created m i s)).
    eapply Rle_trans; [apply Rplus_le_compat_l, (others_le m 0 _ (fun j =>
      1 + f * (1 - 6 * epsilon - gain m 0 (choice s 0)) + loss m 0 j (choice s 0) (choice s j)))|].
    - intros [|i] I D; [easy|]. assert (B := C _ I).
      assert (part : loss m (S i) 0 (choice s (S i)) (choice s 0) <= created m (S i) s).
      { apply (term_le_sum n (fun j => if j =? S i then 0
          else loss m (S i) j (choice s (S i)) (choice s j)) 0); trivial.
        intros j J. destruct (j =? S i); [lra | apply loss_range; now apply C]. }
      revert part. generalize (created m (S i) s). revert A B.
      generalize (choice s 0) (choice s (S i)).
      intros a b A B c. order a; order b; calculate.
    - unfold created. rewrite !others_is, sum_add, sum_const by trivial. change (buyers m) with n.
      generalize (gain m 0 (choice s 0)). intros g.
      assert (INR n * f * g = (1 + f) * g) by (f_equal; apply H). lra.
  Qed.

  Lemma two_level_loses a b regret : (a < 4)%nat -> (b < 4)%nat ->
    welfare m (two_level a b) = INR n - 6 * epsilon - regret -> loses m regret (two_level a b).
  Proof.
    intros A B W. split; [intros t T%optimum; lra|]. exists (two_level 3%nat 3%nat).
    split; [apply two_level_is; lia|]. rewrite W, two_level_welfare by lia. apply le_INR in N.
    cbn in N.
    unfold payoff. cbn. field. lra.
  Qed.

  Lemma both : (exists s, equilibrium m s /\ loses m (INR n - (INR n + 6) * epsilon) s) /\
               (exists s, equilibrium m s /\ loses m (2 * epsilon) s).
  Proof.
    assert (two := le_INR _ _ N). cbn in two.
    split; [exists (two_level 2%nat 2%nat) | exists (two_level 1%nat 3%nat)];
      (split; [apply stable; auto|]);
      apply two_level_loses; try lia; rewrite two_level_welfare by lia;
      unfold payoff; cbn; field; lra.
  Qed.
End Instance.

Theorem theorem_7_proved : theorem_7.
Proof.
  intros n epsilon N E. exists (theorem7_market n epsilon).
  split; [now apply within_model|]. split; [now apply mirrored | now apply both].
Qed.
