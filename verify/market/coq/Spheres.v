(** Lemma 3, repaired: how many separated words one sphere holds. *)

From Gamecert Require Import MarketStatements Packing.

Theorem lemma_3_spheres_proved : lemma_3_spheres.
Proof.
  intros k l origin code L weight apart. rewrite tally_sum. set (count := sum _ _).
  assert (K := pos_INR k). assert (P := pow_le (163 / 100) k ltac:(lra)).
  destruct (le_lt_dec l k) as [inside | outside].
  2: { unfold count. rewrite sum_zero; [nra|]. intros a A.
       generalize (weight a A) (hamming_le k a origin). destruct (code a); trivial. intuition lia. }
  pose (m := Nat.min l (k - l)). pose (j := (Nat.min (l - 1) (k - l) / 16)%nat).
  assert (J : (16 * j <= l - 1 /\ 16 * j <= k - l /\ m <= 17 + 16 * j)%nat).
  { generalize (Nat.div_mod_eq (Nat.min (l - 1) (k - l)) 16)
      (Nat.mod_upper_bound (Nat.min (l - 1) (k - l)) 16).
    fold j. lia. }
  assert (packed : count * (binomial l j * binomial (k - l) j) <= binomial k m).
  { replace (binomial k m) with (binomial k l).
    - apply sphere_packing with origin; trivial. intros a b I A B. generalize (apart a b I A B).
      lia.
    - unfold m. apply Nat.min_case; trivial. generalize (binomial_symmetric l (k - l)).
      now replace (l + (k - l))%nat with k by lia. }
  assert (ball : forall n, (16 * j <= n <= k)%nat -> 0 <= 42 ^ j <= (INR k + 1) * binomial n j).
  { intros n N. split; [apply pow_le | apply (binomial_rate 15)]; cbn [INR]; lia || lra. }
  assert (balls :
    42 ^ j * 42 ^ j <= (INR k + 1) * binomial l j * ((INR k + 1) * binomial (k - l) j)).
  { destruct (ball l), (ball (k - l)%nat); try lia. now apply Rmult_le_compat. }
  assert (Z := pow_le (63 / 100) m ltac:(lra)).
  assert (rate : 1 <= 2600 * (63 / 100) ^ m * (42 ^ j * 42 ^ j)).
  { assert ((63 / 100) ^ (17 + 16 * j) <= (63 / 100) ^ m).
    { replace (17 + 16 * j)%nat with (m + (17 + 16 * j - m))%nat by lia. rewrite pow_add.
      generalize (pow_incr (63 / 100) 1 (17 + 16 * j - m)). rewrite pow1. nra. }
    apply Rle_trans with (2600 * (63 / 100) ^ (17 + 16 * j) * (42 ^ j * 42 ^ j)).
    - generalize (pow_R1_Rle ((63 / 100) ^ 16 * (42 * 42)) j ltac:(lra)).
      rewrite pow_add, pow_mult, 2!Rpow_mult_distr. generalize (((63 / 100) ^ 16) ^ j). intros. lra.
    - apply Rmult_le_compat_r; [nra | lra]. }
  assert (C : 0 <= count) by (apply sum_nonneg; intros; destruct (code _); lra).
  assert (sphere := binomial_upper (63 / 100) k m ltac:(lra)).
  replace (1 + 63 / 100) with (163 / 100) in sphere by lra.
  apply (Rmult_le_compat_l count) in rate; trivial.
  apply (Rmult_le_compat_l (count * (63 / 100) ^ m)) in balls; [|nra].
  apply (Rmult_le_compat_l ((INR k + 1) ^ 2 * (63 / 100) ^ m)) in packed; [|nra].
  apply (Rmult_le_compat_l ((INR k + 1) ^ 2)) in sphere; [lra | nra].
Qed.
