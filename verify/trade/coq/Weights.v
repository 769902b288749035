(** Claim 1, the regret of multiplicative weights, and Theorem 2. *)

From Gamecert Require Import Analysis.
From Gamecert Require Export Rounds UniformDraws.

Lemma bracketed (Q : nat -> R) p n : Q O <= p <= Q (S n) ->
  exists k, (k <= n)%nat /\ Q k <= p <= Q (S k).
Proof.
  induction n; intros H; [now exists O|].
  destruct (Rle_dec p (Q (S n))); [destruct IHn as (k & K & B) | exists (S n)]; intuition eauto;
    lra.
Qed.

Theorem claim_1_proved : claim_1.
Proof.
  intros v Q [|n] delta p q (first & last & gaps) P; [lra|].
  destruct (bracketed Q p n) as (k & K & B); [now rewrite first, last|].
  specialize (gaps k ltac:(lia)). pose (at_grid k := total gft (Q k) (Q k) v).
  assert (total gft p q v <= at_grid k + at_grid (S k) + INR (length v) * delta).
  { unfold at_grid, total. rewrite <- sum_const, <- !sum_add. apply sum_le. intros t _.
    unfold on, gft. cbn [fst snd]. branches; lra. }
  destruct (Rle_dec (at_grid k) (at_grid (S k))); [exists (S k) | exists k]; unfold at_grid in *;
    (split; [lia | intros; lra]).
Qed.

Lemma price_unit K k : (2 <= K)%nat -> (k < K)%nat -> in_unit (price K k).
Proof.
  intros two less. assert (INR k <= INR (pred K)) by (apply le_INR; lia).
  assert (0 < INR (pred K)) by (apply lt_0_INR; lia).
  assert (price K k * INR (pred K) = INR k) by (unfold price, grid_price; field; lra).
  generalize (pos_INR k). split; nra.
Qed.

Lemma best_on_grid K v p q : (2 <= K)%nat -> in_unit p -> exists k, (k < K)%nat /\
  total gft p q v <= 2 * total gft (price K k) (price K k) v + INR (length v) / (INR K - 1).
Proof.
  intros two P. assert (N : 0 < INR (pred K)) by (apply lt_0_INR; lia).
  replace (INR K - 1) with (INR (pred K)) by (destruct K; [lia | rewrite S_INR; cbn; ring]).
  destruct (claim_1_proved v (price K) (pred K) (/ INR (pred K)) p q) as (k & ? & H); trivial.
  - unfold is_grid, price, grid_price. repeat apply conj; [cbn; lra | field; lra |].
    intros k _. rewrite S_INR. generalize (Rinv_0_lt_compat _ N). lra.
  - exists k. specialize (H 0). split; [lia | lra].
Qed.

(** Social welfare is the gain from trade plus a part that no prices change. *)
Lemma welfare_too {Signal Seed} (feedback : of_round Signal) (P : draws Seed) l T bound value :
  value = gft \/ value = social_welfare ->
  (forall v, is_sequence T v -> exists mean,
     (forall c, P (fun seed => c + earned feedback gft (l seed) v) (c + mean)) /\
     forall p q, in_unit p -> total gft p q v - 2 * mean <= bound) ->
  regret_at_most feedback P l value T bound.
Proof.
  intros kind H v V. destruct (H v V) as (mean & means & small).
  assert (exists c, 0 <= c /\ forall pq, sum (length v) (fun t => on value (pq t) (valuations v t)) =
            c + sum (length v) (fun t => on gft (pq t) (valuations v t))) as (c & C & plus).
  { destruct kind as [-> | ->]; [exists 0; split; intros; lra|].
    exists (total (fun _ _ s _ => s) 0 0 v). split; [|intros; apply sum_add].
    apply (total_between _ T); trivial. now intros ? ? ? ? ? ?. }
  exists (c + mean). split.
  - apply (draws_eq _ _ _ _ _ (means c)); trivial. intros. symmetry. apply plus.
  - intros p q U. specialize (small p q U). unfold total in *. rewrite (plus (fun _ => (p, q))). lra.
Qed.

Lemma weight_ext rate g g' t k :
  (forall s, (s < t)%nat -> g s k = g' s k) -> weight rate g t k = weight rate g' t k.
Proof. induction t; intros H; cbn; [|rewrite IHt, H]; auto. Qed.

Lemma weight_positive rate g t k : 0 <= rate -> (forall t k, 0 <= g t k <= 1) -> 0 < weight rate g t k.
Proof.
  intros R G. induction t; cbn; [lra|]. apply Rmult_lt_0_compat; trivial.
  unfold update_factor. generalize (G t k). nra.
Qed.

Definition expected_gain (rate : R) (n : nat) (g : nat -> nat -> R) (t : nat) : R :=
  proportional n (weight rate g t) (g t).

Section Weights.
  Variables (rate : R) (n : nat) (g : nat -> nat -> R).
  Hypotheses (positive : 0 < rate) (bounded : forall t k, 0 <= g t k <= 1).

  Let above_zero t k : 0 < weight rate g t k := weight_positive rate g t k (Rlt_le _ _ positive) bounded.

  Lemma own_weight T k :
    rate * sum T (fun t => g t k) - rate ^ 2 * INR T / 2 <= ln (weight rate g T k).
  Proof.
    induction T; cbn [weight sum]; [rewrite ln_1; cbn; lra|]. unfold update_factor.
    assert (X : 0 <= rate * g T k <= rate) by (generalize (bounded T k); nra).
    rewrite S_INR, ln_mult, Rmult_plus_distr_l by (apply above_zero || lra).
    set (x := rate * g T k) in *. assert (L := ln_lower (1 + x) ltac:(lra)).
    assert (x - x ^ 2 / 2 <= ln (1 + x)) by (generalize (pow_le x 3); nra). nra.
  Qed.

  Lemma weight_le_all t k : (k < n)%nat -> weight rate g t k <= sum n (weight rate g t).
  Proof. apply term_le_sum. left. apply above_zero. Qed.

  Lemma all_weights T : (0 < n)%nat ->
    ln (sum n (weight rate g T)) <= ln (INR n) + rate * sum T (expected_gain rate n g).
  Proof.
    intros N. assert (P : forall t, 0 < sum n (weight rate g t)).
    { intros t. generalize (above_zero t 0) (weight_le_all t 0 N). lra. }
    induction T; cbn [sum]; [unfold weight; rewrite sum_const, Rmult_1_r; lra|].
    assert (E : sum n (weight rate g (S T)) - sum n (weight rate g T) =
                sum n (weight rate g T) * (rate * expected_gain rate n g T)).
    { transitivity (rate * sum n (fun k => weight rate g T k * g T k)).
      - rewrite <- sum_minus, <- sum_scale. apply sum_ext. intros. cbn. unfold update_factor. ring.
      - unfold expected_gain, proportional. field. generalize (P T). lra. }
    assert (L := ln_tangent _ _ (P (S T)) (P T)). rewrite E in L.
    apply Rmult_le_reg_l in L; trivial. lra.
  Qed.

  Theorem weights_regret T k : (k < n)%nat ->
    rate * (sum T (fun t => g t k) - sum T (expected_gain rate n g)) <=
    rate ^ 2 * INR T / 2 + ln (INR n).
  Proof.
    intros K. generalize (own_weight T k) (all_weights T ltac:(lia)) (weight_le_all T k K).
    assert (W := above_zero T k). intros A B C.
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

Lemma rate_square rounds experts : 0 < ln (INR experts) -> 4 * ln (INR experts) <= INR rounds ->
  let rate := learning_rate rounds experts in 0 < rate /\ rate * rate * INR rounds = ln (INR experts).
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
    rewrite rounds, S_INR in *. change (sum T (fun t => on gft _ _)) with (sum T (fun t => g t k)) in claim1.
    replace (INR T / (INR T + 1 - 1)) with 1 in claim1 by (field; lra).
    replace (INR T * ln (INR T)) with (rate * INR T * (rate * INR T)) by (rewrite <- R2; ring).
    rewrite sqrt_square by nra. assert (rate * rate <= 1) by nra. assert (rate <= 1) by nra.
    apply Rmult_le_reg_l with rate; trivial. nra.
Qed.

Theorem theorem_2_proved : theorem_2.
Proof. apply full_feedback. now left. Qed.
