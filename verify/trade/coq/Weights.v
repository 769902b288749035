(** Claim 1, and the regret of multiplicative weights. *)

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

Theorem equation_2_proved : equation_2.
Proof.
  intros v Q n delta p G P. destruct (claim_1_proved v Q n delta p p G P) as (k & K & H).
  exists k. specialize (H 0). split; [trivial | lra].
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
  assert (exists c, 0 <= c /\ forall pq,
    sum (length v) (fun t => on value (pq t) (valuations v t)) =
            c + sum (length v) (fun t => on gft (pq t) (valuations v t))) as (c & C & plus).
  { destruct kind as [-> | ->]; [exists 0; split; intros; lra|].
    exists (total (fun _ _ s _ => s) 0 0 v). split; [|intros; apply sum_add].
    apply (total_between _ T); trivial. now intros ? ? ? ? ? ?. }
  exists (c + mean). split.
  - apply (draws_eq _ _ _ _ _ (means c)); trivial. intros. symmetry. apply plus.
  - intros p q U. specialize (small p q U). unfold total in *. rewrite (plus (fun _ => (p, q))).
    lra.
Qed.

Lemma weight_ext rate g g' t k :
  (forall s, (s < t)%nat -> g s k = g' s k) -> weight rate g t k = weight rate g' t k.
Proof. induction t; intros H; cbn; [|rewrite IHt, H]; auto. Qed.

Lemma weight_positive rate g t k : 0 <= rate -> (forall t k, 0 <= g t k <= 1) ->
  0 < weight rate g t k.
Proof.
  intros R G. induction t; cbn; [lra|]. apply Rmult_lt_0_compat; trivial.
  unfold update_factor. generalize (G t k). nra.
Qed.

Definition expected_gain (rate : R) (n : nat) (g : nat -> nat -> R) (t : nat) : R :=
  proportional n (weight rate g t) (g t).

Section Weights.
  Variables (rate : R) (n : nat) (g : nat -> nat -> R).
  Hypotheses (positive : 0 < rate) (bounded : forall t k, 0 <= g t k <= 1).

  Let above_zero t k : 0 < weight rate g t k :=
    weight_positive rate g t k (Rlt_le _ _ positive) bounded.

  Lemma own_weight T k : (rate - rate ^ 2 / 2) * sum T (fun t => g t k) <= ln (weight rate g T k).
  Proof.
    induction T; cbn [weight sum]; [rewrite ln_1; cbn; lra|]. unfold update_factor.
    assert (X : 0 <= rate * g T k <= rate) by (generalize (bounded T k); nra).
    rewrite ln_mult, Rmult_plus_distr_l by (apply above_zero || lra).
    assert (rate ^ 2 * g T k ^ 2 <= rate ^ 2 * g T k)
      by (apply Rmult_le_compat_l; generalize (bounded T k); nra).
    set (x := rate * g T k) in *. assert (L := ln_lower (1 + x) ltac:(lra)).
    assert (x - x ^ 2 / 2 <= ln (1 + x)) by (generalize (pow_le x 3); nra). unfold x in *. lra.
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

  Lemma weights_gain T k : (k < n)%nat -> (rate - rate ^ 2 / 2) * sum T (fun t => g t k) <=
    ln (INR n) + rate * sum T (expected_gain rate n g).
  Proof.
    intros K. generalize (own_weight T k) (all_weights T ltac:(lia)) (weight_le_all T k K).
    assert (W := above_zero T k). intros A B C.
    assert (L := ln_tangent _ (sum n (weight rate g T)) W ltac:(lra)).
    assert (ln (weight rate g T k) <= ln (sum n (weight rate g T))) by nra. lra.
  Qed.

  Theorem weights_regret T k : (k < n)%nat ->
    rate * (sum T (fun t => g t k) - sum T (expected_gain rate n g)) <=
    rate ^ 2 * INR T / 2 + ln (INR n).
  Proof.
    intros H%(weights_gain T).
    generalize (sum_between T (fun t => g t k) 0 1 (fun t _ => bounded t k)) (pow2_ge_0 rate). nra.
  Qed.
End Weights.

Theorem experts_proved : experts.
Proof.
  intros rate K g T k R G less. apply Rmult_le_reg_l with rate; trivial.
  eapply Rle_trans; [apply (weights_regret rate K g R G T k less)|]. right. field. lra.
Qed.
