(** Theorem 3 with the exponent 0.71. The kernel's certificate bounds the packings' growth. *)

From Gamecert Require Import ZoomingRegret.
From Gamecert Require claim_market_thm3_growth.

Lemma growth k : (1 <= k)%nat ->
  INR k ^ 2 * packing_size k <= 2600 * (exp 25 * Rpower 2 (71 / 100 * INR k)).
Proof.
  intros K%le_INR. cbn in K.
  assert (H : Rpower (INR k) (INR 2) * Rpower (INR k + 1) (INR 2) * Rpower (163 / 100) (INR k)
              <= exp 25 * Rpower 2 (71 / 100 * INR k)).
  { unfold Rpower. rewrite <- !exp_plus. apply exp_monotone.
    generalize (claim_market_thm3_growth.proved (INR k)). cbn [INR]. lra. }
  rewrite !Rpower_pow in H by lra. unfold packing_size. lra.
Qed.

Theorem theorem_3_sharper_proved : theorem_3_sharper.
Proof.
  intros k T lambda A E h u d long L. eapply Rle_trans; [now apply (expected_regret k T lambda)|].
  destruct L as (K & L & _), (horizon_bounds T long).
  assert (P : 0 <= ln (INR T) / lambda) by (apply div_nonneg; lra).
  generalize (Rmult_le_compat_r _ _ _ P (growth k K)). unfold spheres_bound. lra.
Qed.
