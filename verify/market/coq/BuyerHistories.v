(** Counts, means and radii along one buyer's history. *)

From Gamecert Require Import Analysis.
From Gamecert Require Export MarketStatements Hoeffding Packing.

Lemma ln_monotone x y : 0 < x <= y -> ln x <= ln y.
Proof. intros [X [less | ->]]; [left; now apply ln_increasing | lra]. Qed.

(** ln u ≥ 2(u − 1)/(u + 1), at an n-th root. *)
Lemma ln_at_least u n x : 1 <= u -> u ^ n <= x -> INR n * (2 * (u - 1) / (u + 1)) <= ln x.
Proof.
  intros U X. apply Rle_trans with (ln (u ^ n)); [|apply ln_monotone; split; [apply pow_lt|]; lra].
  rewrite ln_pow by lra. apply Rmult_le_compat_l; [apply pos_INR|].
  apply Rmult_le_reg_l with (u + 1); [lra|]. eapply Rle_trans; [|now apply ln_lower].
  right. field. lra.
Qed.

Lemma horizon_bounds T : (2 <= T)%nat -> 2 <= INR T /\ 2 / 3 <= ln (INR T).
Proof. intros H%le_INR. generalize (ln_at_least 2 1 (INR T)). cbn in *. lra. Qed.

(** A power of 2 with the exponent (p/q) k, from below. *)
Lemma power_of_two base p q k : 0 < base -> (0 < q)%nat -> base ^ q <= 2 ^ p ->
  base ^ k <= Rpower 2 (INR p / INR q * INR k).
Proof.
  intros B Q%lt_0_INR H. rewrite <- Rpower_pow by trivial. apply exp_monotone.
  assert (I := ln_monotone _ _ (conj (pow_lt _ q B) H)). rewrite !ln_pow in I by lra.
  apply Rmult_le_reg_l with (1 := Q). apply (Rmult_le_compat_l _ _ _ (pos_INR k)) in I.
  replace (INR q * (_ * ln 2)) with (INR k * (INR p * ln 2)) by (field; lra). lra.
Qed.

Lemma div_nonneg x y : 0 <= x -> 0 < y -> 0 <= x / y.
Proof. intros X Y%Rinv_0_lt_compat. unfold Rdiv. nra. Qed.

Lemma distance_is k a b : distance k a b = INR (hamming k a b) * (1 / INR k).
Proof. unfold distance, Rdiv. ring. Qed.

Lemma distance_range k a b : 0 <= distance k a b <= 1.
Proof.
  destruct k; [unfold distance; cbn; lra|]. assert (K := lt_0_INR (S k) ltac:(lia)).
  assert (INR (S k) * distance (S k) a b = INR (hamming (S k) a b))
    by (unfold distance; field; lra).
  generalize (pos_INR (hamming (S k) a b)) (le_INR _ _ (hamming_le (S k) a b)). split; nra.
Qed.

Lemma distance_least k a b : (a < 2 ^ k)%nat -> (b < 2 ^ k)%nat -> a <> b ->
  1 / INR k <= distance k a b.
Proof.
  intros A B N. generalize (hamming_zero k a b A B) (hamming_le k a b). intros.
  apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat, lt_0_INR | apply (le_INR 1)]; lia.
Qed.

Lemma gap_nonneg k lambda u d a : 0 < lambda -> close k lambda u d -> (a < 2 ^ k)%nat ->
  0 <= u d - u a.
Proof.
  intros L [D C] A. destruct (Nat.eq_dec a d) as [->|N]; [lra|].
  generalize (C a A) (distance_least k a d A D N). unfold is_close. nra.
Qed.

Section History.
  Variables (T : nat) (h : history).

  Lemma pulls_nonneg t a : 0 <= pulls h t a.
  Proof. apply pos_INR. Qed.

  Lemma pulls_next t a : pulls h (S t) a = pulls h t a + if bought h t =? a then 1 else 0.
  Proof. unfold pulls. now rewrite !tally_sum. Qed.

  Lemma by_order n (f : nat -> R) t : (forall r, (r < t)%nat -> (bought h r < n)%nat) ->
    sum t (fun r => f (bought h r)) = sum n (fun a => pulls h t a * f a).
  Proof.
    induction t; intros H; cbn [sum].
    - rewrite (sum_zero n); intros; cbn; ring.
    - rewrite IHt, <- (sum_at n (bought h t) f), <- sum_add by auto. apply sum_ext. intros a _.
      rewrite pulls_next. destruct (_ =? a); ring.
  Qed.

  Hypothesis long : (2 <= T)%nat.

  Lemma radius_facts t a :
    0 <= radius T h t a /\ radius T h t a ^ 2 = squared_radius (ln (INR T)) (pulls h t a) /\
    (pulls h t a + 1) * radius T h t a ^ 2 = 12 * ln (INR T).
  Proof.
    generalize (pulls_nonneg t a) (horizon_bounds T long). intros. split; [apply sqrt_pos|].
    unfold radius, squared_radius. rewrite pow2_sqrt by (apply div_nonneg; lra).
    split; field; lra.
  Qed.

  Lemma covers_iff k lambda t a b : 0 < lambda ->
    covers lambda (distance k b a) (squared_radius (ln (INR T)) (pulls h t a))
    <-> lambda * distance k b a <= radius T h t a.
  Proof.
    intros L. destruct (radius_facts t a) as (C & <- & _).
    assert (0 <= lambda * distance k b a) by (generalize (distance_range k b a); nra).
    unfold covers. generalize dependent (lambda * distance k b a). split; nra.
  Qed.
End History.

Lemma same_counts g h t a : (forall r, (r < t)%nat -> bought g r = bought h r) ->
  tally t (fun r => bought g r =? a) = tally t (fun r => bought h r =? a).
Proof. intros H. apply tally_ext. intros. now rewrite H. Qed.

Lemma noisy_range k T A (E : expectation A) h u : noisy k T E h u ->
  (forall a, (a < 2 ^ k)%nat -> -2 <= u a <= 1) /\
  forall x t, (t < T)%nat -> (bought (h x) t < 2 ^ k)%nat.
Proof. intros (price & P & N). split; [intros a I%P; lra | intros x t I; now apply N]. Qed.

(** A bound on the clean event, and the worst case off it. *)
Lemma regret_from_clean k T A (E : expectation A) h u d bound :
  lemma_1_buyer -> (2 <= T)%nat -> noisy k T E h u -> (d < 2 ^ k)%nat -> 0 <= bound ->
  (forall x, clean k T (h x) u -> sum T (fun t => u d - u (bought (h x) t)) <= bound) ->
  effective_regret T E h u d <= bound + 6 / INR T ^ 2.
Proof.
  intros likely long N D B good. specialize (likely k T A E h u long N).
  destruct (noisy_range _ _ _ _ _ _ N) as [U valid], (horizon_bounds T long) as [two _].
  assert (worst : forall x, INR T * -3 <= sum T (fun t => u d - u (bought (h x) t)) <= INR T * 3).
  { intros x. rewrite <- !sum_const.
    split; apply sum_le; intros t I; generalize (U d D) (U _ (valid x t I)); lra. }
  apply Rle_trans with (E (fun x => bound + 3 * INR T * If ~ clean k T (h x) u then 1 else 0)).
  - apply expect_le; [exact (bounded_between _ _ _ worst) | auto with bounded |].
    intros x. generalize (worst x) (good x). branches; [lra|]. intros _ small.
    enough (sum T (fun t => u d - u (bought (h x) t)) <= bound) by lra.
    now apply small, Classical_Prop.NNPP.
  - rewrite expect_affine by auto with bounded. fold (probability E (fun x => ~ clean k T (h x) u)).
    rewrite probability_not.
    replace (6 / INR T ^ 2) with (3 * INR T * (2 / INR T ^ 3)) by (field; lra).
    nra.
Qed.
