(** trade.thm2: For $T \ge 9$, multiplicative weights on the prices $i/T$ has
    $R_T^2 \le 5\sqrt{T \ln T}$. *)

From Gamecert Require Import Analysis Sums Trade.
From Gamecert Require trade_claim1.

(** Multiplicative weights over n experts, where expert k gains [g t k] in round t. *)
Fixpoint weight (rate : R) (g : nat -> nat -> R) (t k : nat) : R :=
  match t with O => 1 | S t => weight rate g t k * update_factor rate (g t k) end.

Definition expected_gain (rate : R) (n : nat) (g : nat -> nat -> R) (t : nat) : R :=
  sum n (fun k => weight rate g t k * g t k) / sum n (weight rate g t).

Definition statement : Prop :=
  forall v, (9 <= rounds v)%nat -> (forall t, in_unit (seller v t) /\ in_unit (buyer v t)) ->
    let T := INR (rounds v) in
    let price k := grid_price (INR k) T in
    let rate := sqrt (squared_rate (ln T) T) in
    let earned := expected_gain rate (S (rounds v)) (fun t k => gain_in v t (price k) (price k)) in
    forall p q, in_unit p -> total v p q - 2 * sum (rounds v) earned <= 5 * sqrt (T * ln T).

Section Weights.
  Variables (rate : R) (n : nat) (g : nat -> nat -> R).
  Hypotheses (positive : 0 < rate) (bounded : forall t k, 0 <= g t k <= 1).

  Lemma weight_positive t k : 0 < weight rate g t k.
  Proof.
    induction t; cbn; [lra|]. apply Rmult_lt_0_compat; trivial.
    unfold update_factor. generalize (bounded t k). nra.
  Qed.

  Lemma own_weight T k :
    rate * sum T (fun t => g t k) - rate ^ 2 * INR T / 2 <= ln (weight rate g T k).
  Proof.
    induction T; cbn [weight sum]; [rewrite ln_1; cbn; lra|]. unfold update_factor.
    assert (X : 0 <= rate * g T k <= rate) by (generalize (bounded T k); nra).
    rewrite S_INR, ln_mult, Rmult_plus_distr_l by (apply weight_positive || lra).
    set (x := rate * g T k) in *. assert (L := ln_lower (1 + x) ltac:(lra)).
    assert (x - x ^ 2 / 2 <= ln (1 + x)) by (generalize (pow_le x 3); nra). nra.
  Qed.

  Lemma weight_le_all t k : (k < n)%nat -> weight rate g t k <= sum n (weight rate g t).
  Proof. apply term_le_sum. left. apply weight_positive. Qed.

  Lemma all_weights T : (0 < n)%nat ->
    ln (sum n (weight rate g T)) <= ln (INR n) + rate * sum T (expected_gain rate n g).
  Proof.
    intros N. assert (P : forall t, 0 < sum n (weight rate g t)).
    { intros t. generalize (weight_positive t 0) (weight_le_all t 0 N). lra. }
    induction T; cbn [sum]; [unfold weight; rewrite sum_const, Rmult_1_r; lra|].
    assert (E : sum n (weight rate g (S T)) - sum n (weight rate g T) =
                sum n (weight rate g T) * (rate * expected_gain rate n g T)).
    { transitivity (rate * sum n (fun k => weight rate g T k * g T k)).
      - rewrite <- sum_minus, <- sum_scale. apply sum_ext. intros. cbn. unfold update_factor. ring.
      - unfold expected_gain. field. generalize (P T). lra. }
    assert (L := ln_tangent _ _ (P (S T)) (P T)). rewrite E in L.
    apply Rmult_le_reg_l in L; trivial. lra.
  Qed.

  Theorem weights_regret T k : (k < n)%nat ->
    rate * (sum T (fun t => g t k) - sum T (expected_gain rate n g)) <=
    rate ^ 2 * INR T / 2 + ln (INR n).
  Proof.
    intros K. generalize (own_weight T k) (all_weights T ltac:(lia)) (weight_le_all T k K).
    assert (W := weight_positive T k). intros A B C.
    assert (L := ln_tangent _ (sum n (weight rate g T)) W ltac:(lra)).
    assert (ln (weight rate g T k) <= ln (sum n (weight rate g T))) by nra. lra.
  Qed.
End Weights.

Lemma logarithms T : 9 <= T -> 1 <= ln T /\ 4 * ln T <= T /\ ln (T + 1) <= 3 / 2 * ln T.
Proof.
  intros large. assert (1 <= ln T) by (generalize (ln_lower T); nra). repeat split; trivial.
  - assert (ln 9 = ln (2 * (3 / 2) * (2 * (3 / 2)))) by (f_equal; lra).
    rewrite !ln_mult in * by lra.
    generalize (ln_tangent T 9) (ln_upper 2) (ln_upper (3 / 2)). lra.
  - generalize (ln_tangent (T + 1) T). nra.
Qed.

Theorem proved : statement.
Proof.
  intros v large units T price rate earned p q P.
  assert (T9 : 9 <= T) by (apply le_INR in large; cbn in large; unfold T; lra).
  destruct (logarithms T T9) as (L1 & L4 & next).
  assert (squared : squared_rate (ln T) T = ln T / T)
    by (unfold squared_rate; branches; [lra | field; lra]).
  assert (0 < ln T / T) by (apply Rdiv_lt_0_compat; lra).
  assert (R0 : 0 < rate) by (unfold rate; rewrite squared; now apply sqrt_lt_R0).
  assert (R2 : rate * rate * T = ln T) by (unfold rate; rewrite squared, sqrt_sqrt by lra; field;
    lra).
  destruct (trade_claim1.proved v price (rounds v) (1 / T) p) as (k & K & _ & claim1); trivial.
  { unfold is_grid, price, grid_price. fold T. repeat apply conj; [cbn; lra | field; lra |].
    intros k _. rewrite S_INR. generalize (Rinv_0_lt_compat T). lra. }
  specialize (claim1 q (sum (rounds v) earned)). fold T in claim1.
  replace (1 / T * T) with 1 in claim1 by (field; lra).
  assert (regret : rate * (total v (price k) (price k) - sum (rounds v) earned) <=
                   rate ^ 2 * T / 2 + ln (INR (S (rounds v)))).
  { apply (weights_regret rate _ (fun t k => gain_in v t (price k) (price k))); [trivial | | lia].
    intros t j. generalize (units t). unfold in_unit, gain_in, gft. branches; lra. }
  rewrite S_INR in regret. fold T in regret.
  replace (T * ln T) with (rate * T * (rate * T)) by (rewrite <- R2; ring).
  rewrite sqrt_square by nra. assert (rate * rate <= 1) by nra. assert (rate <= 1) by nra.
  apply Rmult_le_reg_l with rate; trivial. nra.
Qed.
