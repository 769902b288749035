(** Theorem 2. *)

From Gamecert Require Import Analysis Weights.
From Gamecert Require WeightsRuns.

Lemma logarithms T : 9 <= T -> 1 <= ln T /\ 4 * ln T <= T /\ ln (T + 1) <= 3 / 2 * ln T.
Proof.
  intros large. assert (1 <= ln T) by (generalize (ln_lower T); nra). repeat split; trivial.
  - assert (ln 9 = ln (2 * (3 / 2) * (2 * (3 / 2)))) by (f_equal; lra).
    rewrite !ln_mult in * by lra.
    generalize (ln_tangent T 9) (ln_upper 2) (ln_upper (3 / 2)). lra.
  - generalize (ln_tangent (T + 1) T). nra.
Qed.

Lemma rate_square rounds experts : 0 < ln (INR experts) -> 4 * ln (INR experts) <= INR rounds ->
  let rate := learning_rate rounds experts in 0 < rate /\
    rate * rate * INR rounds = ln (INR experts).
Proof.
  intros L small. unfold learning_rate, squared_rate. rewrite branch_false by lra.
  assert (0 < 4 * ln (INR experts) / (4 * INR rounds)) by (apply Rdiv_lt_0_compat; lra).
  split; [now apply sqrt_lt_R0 | rewrite sqrt_sqrt by lra; field; lra].
Qed.

Theorem full_feedback value : value = gft \/ value = social_welfare -> full_feedback_bound value.
Proof.
  intros kind T large. set (rate := learning_rate T T). split.
  { intros seed h. split; [apply price_unit, weighted_index_lt; lia | easy]. }
  assert (T9 : 9 <= INR T) by (apply le_INR in large; cbn in large; lra).
  destruct (logarithms _ T9) as (L1 & L4 & next).
  destruct (rate_square T T) as [R0 R2]; try lra. fold rate in R0, R2.
  apply welfare_too; trivial. intros v V.
  pose (g t k := on gft (price (S T) k, price (S T) k) (valuations v t)).
  assert (G : forall t k, 0 <= g t k <= 1) by (intros; apply (on_unit _ T); auto using gft_value).
  destruct V as [rounds _]. exists (sum T (expected_gain rate (S T) g)). split.
  - intros c. apply (draws_eq _ _ _ _ _ (weighted_choices T (S T) (weight rate g) g c ltac:(lia)
      (fun t k => weight_positive rate g t k (Rlt_le _ _ R0) G))); trivial.
    intros u. unfold earned. rewrite rounds. f_equal. apply sum_ext. intros t _.
    unfold weights_learner at 1. rewrite history_length.
    rewrite (weighted_index_ext _ (weight _ (fun _ _ => on _ _ (valuations (history _ _ _ _) _)) _)
               (weight rate g t)); [easy | lia |].
    intros k _. apply weight_ext. intros s S. unfold valuations at 1. now rewrite history_nth.
  - intros p q P. destruct (best_on_grid (S T) v p q) as (k & K & claim1); [lia | trivial |].
    assert (regret := weights_regret rate (S T) g R0 G T k K). unfold total at 2 in claim1.
    rewrite rounds, S_INR in *.
    change (sum T (fun t => on gft _ _)) with (sum T (fun t => g t k)) in claim1.
    replace (INR T / (INR T + 1 - 1)) with 1 in claim1 by (field; lra).
    replace (INR T * ln (INR T)) with (rate * INR T * (rate * INR T)) by (rewrite <- R2; ring).
    rewrite sqrt_square by nra. assert (rate * rate <= 1) by nra. assert (rate <= 1) by nra.
    apply Rmult_le_reg_l with rate; trivial. nra.
Qed.

Theorem theorem_2_proved : theorem_2.
Proof. apply full_feedback. now left. Qed.
