(** Lemma 3 where k is a power of two. Then a shell has r ≥ k/4, where Elias's bound on the whole
    cube is enough, or r ≤ k/8, where each sphere is packed alone. *)

From Coq Require Import Bool.
From Gamecert Require Import BuyerHistories Elias.

Section Shell.
  Variables (k r origin : nat) (code : nat -> bool).
  Hypothesis packed : shell_packing k r origin code.
  Let base := 16734 / 10000.
  Let count := INR (tally (2 ^ k) code).

  Lemma outer_shell : (k <= 4 * r)%nat -> count <= 4000 * (INR k + 1) ^ 2 * base ^ k.
  Proof.
    intros R%le_INR. rewrite mult_INR in R. cbn [INR] in R. assert (K := pos_INR k).
    pose (w := (k / 23 - 1)%nat). assert (split := Nat.div_mod_eq k 23).
    assert (rest := Nat.mod_upper_bound k 23).
    assert (B : 0 <= base ^ k) by (apply pow_le; unfold base; lra).
    assert (cube : 2 ^ k <= 4000 * base ^ k * 61 ^ w).
    { replace 2 with (base * (2 / base)) by (unfold base; field). rewrite Rpow_mult_distr.
      enough ((2 / base) ^ k <= 4000 * 61 ^ w) by nra.
      apply Rle_trans with ((2 / base) ^ (46 + 23 * w)); [apply Rle_pow; [unfold base; lra | lia]|].
      rewrite pow_add, pow_mult.
      apply Rmult_le_compat; [| apply pow_le | | apply pow_incr]; unfold base; lra. }
    assert (W : 0 < 61 ^ w) by (apply pow_lt; lra). assert (C : 0 <= count) by apply pos_INR.
    enough (count * 61 ^ w <= (INR k + 1) ^ 2 * 2 ^ k).
    { apply Rmult_le_reg_r with (1 := W).
      apply (Rmult_le_compat_l _ _ _ (pow2_ge_0 (INR k + 1))) in cube. lra. }
    assert (P := pow_le 2 k ltac:(lra)). destruct (le_lt_dec 23 k) as [large | small].
    2: { replace w with O by lia. generalize (le_INR _ _ (tally_le (2 ^ k) code)). rewrite pow_INR.
         change (INR 2) with 2. fold count. assert (1 <= (INR k + 1) ^ 2) by nra. nra. }
    assert (room : 23 * INR w + 23 <= INR k).
    { generalize (le_INR (23 * w + 23) k ltac:(lia)). rewrite plus_INR, mult_INR. cbn [INR]. lra. }
    assert (sphere : 61 ^ w <= (INR k + 1) * binomial k w).
    { apply (binomial_rate 22); try lia; cbn [INR]; lra. }
    assert (V := pos_INR w). assert (S := binomial_nonneg k w).
    assert (margin : INR k / 2 <= 2 * INR w ^ 2 - 2 * INR k * INR w + INR k * (INR k / 12 - 1))
      by nra.
    assert (elias : INR k / 2 * (binomial k w * count) <= 2 ^ k * (INR k * (INR k / 12 - 1))).
    { eapply Rle_trans; [apply Rmult_le_compat_r, margin; nra | apply elias_bound; [lia | lra |]].
      intros a b I A A'. generalize (le_INR _ _ (proj2 packed a b I A A')).
      rewrite plus_INR, mult_INR. cbn [INR]. lra. }
    assert (binomial k w * count <= 2 ^ k * (INR k + 1)).
    { apply Rle_trans with (2 ^ k * (INR k / 6 - 2)); [|nra].
      apply Rmult_le_reg_l with (INR k / 2); lra. }
    nra.
  Qed.

  Lemma inner_sphere l : (4 <= r)%nat -> (8 * r <= k)%nat ->
    sum (2 ^ k) (fun a => if code a && (hamming k a origin =? l) then 1 else 0)
      <= 3 ^ 30 * (INR k + 1) * base ^ k.
  Proof.
    intros R small. set (size := sum _ _). assert (K := pos_INR k).
    assert (B : 0 <= base ^ k) by (apply pow_le; unfold base; lra).
    destruct (Classical_Prop.classic (r <= l <= 2 * r)%nat) as [L | L].
    2: { unfold size. rewrite sum_zero; [nra|]. intros a A.
         generalize (proj1 packed a A).
         destruct (code a), (Nat.eqb_spec (hamming k a origin) l); trivial. intuition lia. }
    pose (j := ((r - 4) / 12)%nat). assert (J : (12 * j + 4 <= r <= 12 * j + 15)%nat).
    { generalize (Nat.div_mod_eq (r - 4) 12) (Nat.mod_upper_bound (r - 4) 12). fold j. lia. }
    assert (balls : size * (binomial l j * binomial (k - l) j) <= binomial k l).
    { apply sphere_packing with origin; [now intros a _ [_ ?%Nat.eqb_eq]%andb_prop|].
      intros a b I [X _]%andb_prop [Y _]%andb_prop. generalize (proj2 packed a b I X Y). lia. }
    assert (one : 1 <= binomial l j)
      by (rewrite <- (binomial_diagonal j); apply binomial_monotone; lia).
    assert (ball : 190 ^ j <= (INR k + 1) * binomial (k - l) j).
    { apply (binomial_rate 71); try lia; rewrite ?(INR_IZR_INZ 71);
        cbn [Z.of_nat Pos.of_succ_nat Pos.succ]; lra. }
    assert (sphere : binomial k l <= 3 ^ 30 * base ^ k * 190 ^ j).
    { apply Rmult_le_reg_r with ((1 / 3) ^ l); [apply pow_lt; lra|].
      eapply Rle_trans; [apply binomial_upper; lra|].
      assert (H : 3 ^ l <= 3 ^ 30 * ((3 / 4 * base) ^ k * 190 ^ j)).
      { apply Rle_trans with (3 ^ (30 + 24 * j)); [apply Rle_pow; [lra | lia]|].
        rewrite pow_add, pow_mult. apply Rmult_le_compat_l; [lra|].
        apply Rle_trans with ((3 / 4 * base) ^ (96 * j) * 190 ^ j).
        - rewrite pow_mult, <- Rpow_mult_distr. apply pow_incr. unfold base. lra.
        - apply Rmult_le_compat_r; [apply pow_le; lra | apply Rle_pow; [unfold base; lra | lia]]. }
      replace ((1 + 1 / 3) ^ k) with (3 ^ l * ((1 / 3) ^ l * (4 / 3) ^ k)).
      - eapply Rle_trans; [apply Rmult_le_compat_r, H; apply Rmult_le_pos; apply pow_le; lra|].
        replace (base ^ k) with ((3 / 4 * base) ^ k * (4 / 3) ^ k); [lra|].
        rewrite <- Rpow_mult_distr. f_equal. field.
      - rewrite <- Rmult_assoc, <- Rpow_mult_distr. replace (3 * (1 / 3)) with 1 by field.
        rewrite pow1, Rmult_1_l. f_equal. field. }
    assert (S : 0 <= size) by (apply sum_nonneg; intros; destruct (_ && _); lra).
    assert (0 <= size * binomial (k - l) j) by auto using Rmult_le_pos, binomial_nonneg.
    assert (fewer : size * binomial (k - l) j <= 3 ^ 30 * base ^ k * 190 ^ j) by (clear ball; nra).
    apply Rmult_le_reg_r with (190 ^ j); [apply pow_lt; lra|].
    apply (Rmult_le_compat_l size) in ball; trivial.
    apply (Rmult_le_compat_l (INR k + 1)) in fewer; lra.
  Qed.

  Lemma any_shell : (4 <= r)%nat -> (k <= 4 * r \/ 8 * r <= k)%nat ->
    count <= 3 ^ 30 * (INR k + 1) ^ 2 * Rpower 2 (743 / 1000 * INR k).
  Proof.
    intros R cases. assert (B : 0 <= base ^ k) by (apply pow_le; unfold base; lra).
    assert (P := pow2_ge_0 (INR k + 1)). apply Rle_trans with (3 ^ 30 * (INR k + 1) ^ 2 * base ^ k).
    - destruct cases as [outer%outer_shell | inner]; [generalize (Rmult_le_pos _ _ P B); lra|].
      unfold count. rewrite tally_sum.
      rewrite (sum_ext _ _ (fun a =>
        sum (S k) (fun l => if code a && (hamming k a origin =? l) then 1 else 0))).
      + rewrite sum_swap. eapply Rle_trans; [apply sum_le; intros; now apply inner_sphere|].
        rewrite sum_const, S_INR. lra.
      + intros a _. destruct (code a); cbn [andb]; [|rewrite sum_const; ring].
        symmetry. apply (sum_at _ _ (fun _ => 1)), le_n_S, hamming_le.
    - apply Rmult_le_compat_l; [lra|].
      eapply Rle_trans; [apply (power_of_two base 26 35); unfold base; lia || lra|].
      apply Rle_Rpower; [lra|]. generalize (pos_INR k). cbn [INR]. lra.
  Qed.
End Shell.

Theorem lemma_3_powers_of_two_proved : lemma_3_powers_of_two.
Proof.
  intros m origin code k packed.
  apply Rle_trans
    with (sum (m - 2) (fun _ => 3 ^ 30 * (INR k + 1) ^ 2 * Rpower 2 (743 / 1000 * INR k))).
  - apply sum_le. intros j J. apply (any_shell k _ origin _ (packed j J)).
    + apply (Nat.pow_le_mono_r 2 2); lia.
    + change (k <= 2 ^ 2 * 2 ^ (j + 2) \/ 2 ^ 3 * 2 ^ (j + 2) <= k)%nat. rewrite <- !Nat.pow_add_r.
      destruct (le_lt_dec m (j + 4)); [left | right]; apply Nat.pow_le_mono_r; lia.
  - rewrite sum_const. apply Rmult_le_compat_r; [|apply le_INR; lia].
    apply Rmult_le_pos; [generalize (pow2_ge_0 (INR k + 1)); lra | left; apply exp_pos].
Qed.
