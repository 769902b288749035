(** The mean distance of a symmetric random walk from its start. *)

From Gamecert Require Export FiniteLaws.

(** The walk is at an integer of the parity of n. *)
Lemma finite_walk n : finite_law (fun x => exists k, x = IZR (2 * k + Z.of_nat n)) (random_walk n).
Proof.
  induction n; [apply finite_sure; now exists 0%Z|]. eapply finite_same.
  - apply (finite_bind (finite_bernoulli (1 / 2) ltac:(lra)) _
             (fun up f => random_walk n (fun x => f (if up then x + 1 else x - 1)))).
    intros up _. apply (finite_map IHn). intros x [k ->]. rewrite <- plus_IZR, <- minus_IZR.
    destruct up; [exists k | exists (k - 1)%Z]; f_equal; lia.
  - intros f. unfold bernoulli. cbn. lra.
Qed.

Lemma walk_last n : forall f,
  random_walk (S n) f = random_walk n (fun x => / 2 * (f (x + 1) + f (x - 1))).
Proof. intros f. linear (finite_walk n). cbn. lra. Qed.

(** Summation by parts, as in Stein's method. *)
Lemma walk_parts n : forall f, random_walk (S n) (fun x => x * f x) =
  INR (S n) * random_walk n (fun x => / 2 * (f (x + 1) - f (x - 1))).
Proof.
  induction n; intros f; [cbn; field|]. pose (g x := / 2 * (f (x + 1) + f (x - 1))).
  rewrite walk_last, (law_eq _ _ (fun x => x * g x + / 2 * (f (x + 1) - f (x - 1))))
    by (intros; unfold g; ring).
  rewrite (law_add (finite_walk (S n))), IHn, (S_INR (S n)), Rmult_plus_distr_r, Rmult_1_l.
  do 2 f_equal. rewrite walk_last. apply law_eq. intros x. unfold g.
  replace (x + 1 - 1) with (x - 1 + 1) by ring. ring.
Qed.

Lemma integer_cases k : IZR k <= -1 \/ IZR k = 0 \/ 1 <= IZR k.
Proof.
  assert (k <= -1 \/ k = 0 \/ 1 <= k)%Z as [|[->|]] by lia; auto using IZR_le.
Qed.

Theorem walk_distance n : INR n / 2 <= random_walk n Rabs ^ 2 /\ 0 <= random_walk n Rabs.
Proof.
  split; [|apply (law_at_least (finite_walk n)); auto using Rabs_pos].
  pose (a n := random_walk n Rabs). pose (zero x := If x = 0 then 1 else 0).
  assert (odd : forall m x, (exists k, x = IZR (2 * k + Z.of_nat (S (2 * m)))) ->
                x <= -3 \/ x = -1 \/ x = 1 \/ 3 <= x).
  { intros m x [k ->]. set (z := (2 * k + _)%Z).
    assert (z <= -3 \/ z = -1 \/ z = 1 \/ 3 <= z)%Z as [|[->|[->|]]] by lia; auto using IZR_le. }
  assert (flat : forall m, a (S (S (2 * m))) = a (S (2 * m))).
  { intros m. unfold a. rewrite walk_last. apply (law_ext (finite_walk _)). intros x X%odd.
    split_Rabs; lra. }
  assert (rise : forall n, a (S n) = a n + random_walk n zero).
  { intros k. unfold a. rewrite walk_last, <- (law_add (finite_walk k)).
    apply (law_ext (finite_walk k)). intros x [z ->]. set (y := (2 * z + _)%Z).
    generalize (integer_cases y). unfold zero. branches; split_Rabs; lra. }
  assert (parts : forall m, a (S (S (2 * m))) =
    INR (S (S (2 * m))) * random_walk (S (S (2 * m))) zero).
  { intros m. unfold a.
    rewrite (law_eq _ Rabs (fun x => x * (If x = 0 then 0 else If x < 0 then -1 else 1)))
      by (intros; branches; split_Rabs; lra).
    rewrite walk_parts, (walk_last _ zero). f_equal. apply (law_ext (finite_walk _)).
    intros x X%odd. unfold zero. branches; lra. }
  assert (main : forall m, INR m + 1 <= a (S (2 * m)) ^ 2).
  { induction m; [unfold a; cbn; split_Rabs; lra|].
    replace (2 * S m)%nat with (S (S (2 * m))) by lia. rewrite <- flat in IHm. rewrite rise.
    rewrite parts in *. rewrite !S_INR, mult_INR in *. cbn [INR] in *.
    generalize (pos_INR m). set (u := random_walk _ zero) in *. intros M.
    assert (1 <= 4 * (INR m + 1) * u ^ 2) by (apply Rmult_le_reg_l with (INR m + 1); lra). nra. }
  fold (a n). destruct n as [|n]; [unfold a; cbn; nra|].
  destruct (Nat.Even_or_Odd n) as [[m ->]|[m ->]]; rewrite ?Nat.add_1_r, ?flat, !S_INR, mult_INR;
    generalize (main m); cbn [INR]; lra.
Qed.
