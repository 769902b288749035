(** Theorem 3: the sum over spheres, in the paper's terms. *)

From Gamecert Require Import ZoomingRegret.

Lemma near_suffices k T : (1 <= k)%nat -> (2 <= T)%nat ->
  sqrt (108 * INR k * INR T * ln (INR T)) + 6 / INR T ^ 2 <= 12 * near_term k T.
Proof.
  intros K%le_INR [two L]%horizon_bounds. cbn in K. unfold near_term.
  replace (108 * _ * _ * _) with (108 * INR k * (INR T * ln (INR T))) by ring.
  rewrite sqrt_mult by nra.
  assert (1 <= sqrt (INR T * ln (INR T))) by (rewrite <- sqrt_1; apply sqrt_le_1_alt; nra).
  assert (square : INR k <= INR k ^ 2) by nra.
  assert (sqrt (108 * INR k) <= 21 / 2 * INR k ^ 2).
  { rewrite <- (sqrt_square (21 / 2 * _)) by lra. apply sqrt_le_1_alt.
    generalize dependent (INR k ^ 2). intros. nra. }
  assert (/ INR T ^ 2 <= / 4) by (apply Rinv_le_contravar; nra).
  generalize dependent (INR k ^ 2). intros. nra.
Qed.

Lemma far_suffices k T : (1 <= k)%nat -> (2 <= T)%nat ->
  108 * (INR k ^ 2 * packing_size k) * ln (INR T) <= 2 * 10 ^ 7 * far_term k T.
Proof.
  intros K%le_INR [_ L]%horizon_bounds. cbn in K. unfold far_term, packing_size.
  assert (rate : ((1 + 3 / 100) * (163 / 100)) ^ k <= Rpower 2 (3 * INR k / 4)).
  { replace (3 * INR k / 4) with (INR 3 / INR 4 * INR k) by (cbn; field).
    apply power_of_two; lia || lra. }
  rewrite Rpow_mult_distr in rate. assert (bernoulli := poly k (3 / 100) ltac:(lra)).
  assert (P := pow_le (163 / 100) k ltac:(lra)).
  assert (H : (INR k + 1) ^ 2 * (163 / 100) ^ k <= 40 * INR k * Rpower 2 (3 * INR k / 4)).
  { apply Rle_trans with (40 * INR k * (1 + 3 / 100) ^ k * (163 / 100) ^ k); [|nra].
    apply Rmult_le_compat_r; nra. }
  assert (G : INR k ^ 2 * ln (INR T) <= INR k ^ 2 * (3 / 2 * ln (INR T) ^ 2)).
  { apply Rmult_le_compat_l; nra. }
  assert (X : 0 <= (INR k + 1) ^ 2 * (163 / 100) ^ k) by auto using Rmult_le_pos, pow2_ge_0.
  assert (Y : 0 <= INR k ^ 2 * ln (INR T)) by (apply Rmult_le_pos; nra).
  generalize (Rmult_le_compat _ _ _ _ X Y H G) (Rmult_le_pos _ _ X Y). lra.
Qed.

Theorem theorem_3_proved : theorem_3.
Proof.
  intros k T lambda A E h u d long L. eapply Rle_trans; [now apply (expected_regret k T lambda)|].
  destruct L as (K & L%Rinv_0_lt_compat%Rlt_le & _). unfold spheres_bound, zooming_bound.
  generalize (near_suffices k T K long) (Rmult_le_compat_r _ _ _ L (far_suffices k T K long)). lra.
Qed.
