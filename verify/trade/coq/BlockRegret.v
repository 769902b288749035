(** The regret of Block-Decomposition: Theorem 5, and the upper bounds in social welfare. *)

From Gamecert Require Import Blocks NestedIntervals.
From Gamecert Require claim_trade_eq9_rate claim_trade_thm5_short claim_trade_thm5_logarithms.
From Gamecert Require claim_trade_thm5_parameters.

Lemma rate_positive blocks K : (2 <= K)%nat -> (0 < blocks)%nat ->
  0 < ln (INR K) /\ 0 < learning_rate blocks K /\
  learning_rate blocks K ^ 2 = squared_rate (ln (INR K)) (INR blocks).
Proof.
  intros two%lt_1_INR some%lt_0_INR.
  assert (0 < ln (INR K)) by (rewrite <- ln_1; apply ln_increasing; lra).
  assert (0 < squared_rate (ln (INR K)) (INR blocks))
    by (unfold squared_rate; branches; apply Rdiv_lt_0_compat; lra).
  repeat split; [trivial | now apply sqrt_lt_R0 | apply pow2_sqrt; lra].
Qed.

Lemma equation_9 blocks K g k : (2 <= K)%nat -> (0 < blocks)%nat -> (k < K)%nat ->
  (forall t k, 0 <= g t k <= 1) ->
  sum blocks (fun b => g b k) - sum blocks (expected_gain (learning_rate blocks K) K g) <=
  2 * sqrt (INR blocks * ln (INR K)).
Proof.
  intros two some less G. destruct (rate_positive blocks K two some) as (L & R & square).
  set (rate := learning_rate blocks K) in *. assert (regret := weights_regret rate K g R G blocks k less).
  apply (claim_trade_eq9_rate.proved rate). repeat split; auto using lt_0_INR.
  - assert (0 <= sum blocks (expected_gain rate K g)).
    { apply sum_nonneg. intros b _. assert (W := fun k => weight_positive rate g b k (Rlt_le _ _ R) G).
      apply (law_at_least (finite_proportional K _ (fun k _ => Rlt_le _ _ (W k))
                             (sum_positive K _ ltac:(lia) W))). intros. apply G. }
    generalize (sum_between blocks (fun b => g b k) 0 1 (fun b _ => G b k)). lra.
  - apply Rmult_le_reg_l with rate; trivial. eapply Rle_trans; [exact regret|]. right. field. lra.
Qed.

Lemma nearly_equal T blocks b : (0 < blocks)%nat ->
  Rabs (INR (block_length T blocks b) - INR T / INR blocks) <= 1.
Proof.
  intros some. assert (B := lt_0_INR _ some). set (n := block_length T blocks b).
  assert (n * blocks <= T + blocks /\ T <= n * blocks + blocks)%nat as [A%le_INR A'%le_INR].
  { generalize (start_bounds T blocks some b) (start_bounds T blocks some (S b)).
    rewrite start_next by trivial. lia. }
  rewrite !plus_INR, !mult_INR in *. assert (INR T / INR blocks * INR blocks = INR T) by (field; lra).
  split_Rabs; nra.
Qed.

Section Regret.
  Variables (T K blocks : nat) (v : sequence).
  Hypotheses (V : is_sequence T v) (two : (2 <= K)%nat) (some : (0 < blocks)%nat).
  Let rate := learning_rate blocks K.
  Let R : 0 <= rate := sqrt_pos _.
  Let all := all_outcomes T K blocks v.
  Let F := finite_all T K blocks rate v V two some R.
  Let mean := mean_gain T K blocks v.
  Let choice := chosen T K blocks rate.
  Let C := finite_chosen T K blocks rate v V two some R.

  Lemma earned_nonneg : 0 <= mean_earned T K blocks rate v.
  Proof.
    apply (law_at_least F). intros os _. apply sum_nonneg. intros b _. apply (law_at_least (C os b)).
    intros. now apply (block_gain_least _ _ _ rate).
  Qed.

  Hypothesis room : forall b, (K <= block_length T blocks b)%nat.

  Lemma equation_10 k : (k < K)%nat ->
    all (fun os => sum blocks (fun b => mean b k - choice os b (mean b))) <=
    2 * sqrt (INR blocks * ln (INR K)).
  Proof.
    intros less. eapply Rle_trans, (law_at_most F (fun os => sum blocks (fun b =>
      estimates T blocks os b k - choice os b (estimates T blocks os b)))).
    - right. unfold all. rewrite !(law_sum F). apply sum_ext. intros b B. linear F. unfold choice.
      rewrite (mean_estimate _ _ _ rate), mean_chosen; auto.
    - intros os _. rewrite sum_minus. apply equation_9; trivial. now apply (estimates_unit T K blocks rate v).
  Qed.

  (** Each block loses K to its probes, and 1 to its uneven length. *)
  Lemma grid_regret k : (k < K)%nat ->
    total gft (price K k) (price K k) v - mean_earned T K blocks rate v <=
    INR T / INR blocks * (2 * sqrt (INR blocks * ln (INR K))) + INR blocks * (INR K + 1).
  Proof.
    intros less. assert (experts := equation_10 k less).
    assert (0 <= INR T / INR blocks)
      by (apply Rmult_le_pos; auto using pos_INR, Rlt_le, Rinv_0_lt_compat, lt_0_INR).
    eapply Rle_trans, Rplus_le_compat_r, Rmult_le_compat_l, experts; trivial. unfold all, mean_earned.
    rewrite <- (law_scale F), <- (law_const F (_ * (_ + 1))), <- (law_add F).
    rewrite <- (law_const F (total _ _ _ _)), <- (law_minus F). apply (law_le F). intros os _.
    unfold total. rewrite (proj1 V), (by_blocks T blocks), <- sum_minus, <- sum_scale, <- sum_const,
      <- sum_add by trivial.
    apply sum_le. intros b _. set (n := block_length T blocks b).
    assert (N : (0 < n)%nat) by (generalize (room b); lia). assert (A := finite_average n N).
    assert (whole : forall c, sum n (fun i => gain K v (start T blocks b + i) c) = INR n * mean b c).
    { intros c. unfold mean, mean_gain, average. fold n. field. apply not_0_INR. lia. }
    assert (unit : forall c, 0 <= mean b c <= 1).
    { split; [apply (law_at_least A) | apply (law_at_most A)]; intros; now apply (gain_unit T K blocks rate). }
    assert (least : choice os b (fun c => INR n * mean b c - INR K) <=
                    choice os b (block_gain T K blocks v b (nth b os ([], [])))).
    { apply (law_le (C os b)). intros c _. rewrite <- whole. now apply (block_gain_least _ _ _ rate). }
    assert (0 <= choice os b (mean b) <= 1).
    { split; [apply (law_at_least (C os b)) | apply (law_at_most (C os b))]; intros; apply unit. }
    revert least. unfold choice in *. linear (C os b). change (fun c => mean b c) with (mean b).
    change (sum n (fun i => on gft _ _)) with (sum n (fun i => gain K v (start T blocks b + i) k)).
    rewrite whole. generalize (nearly_equal T blocks b some) (unit k). fold n. intros. split_Rabs; nra.
  Qed.
End Regret.

Lemma parameters T r : (2 <= T)%nat -> 0 < r -> r ^ 4 = INR T ->
  let (K, blocks) := block_parameters T in
  (2 <= K /\ 0 < blocks)%nat /\ r + 1 <= INR K <= r + 2 /\ r ^ 2 - 1 <= INR blocks <= r ^ 2.
Proof.
  intros two R fourth. cbn [block_parameters].
  generalize (Nat.sqrt_spec' T) (Nat.sqrt_spec' (T - 1)) (Nat.sqrt_spec' (Nat.sqrt (T - 1))).
  generalize (Nat.sqrt T) (Nat.sqrt (Nat.sqrt (T - 1))). generalize (Nat.sqrt (T - 1)).
  intros b s a [low%le_INR high] [B1 B2] [A1 A2]. split; [nia|].
  assert (a * a * (a * a) <= T)%nat as below%le_INR
    by (generalize (Nat.mul_le_mono _ _ _ _ A1 A1); lia).
  assert (T <= S a * S a * (S a * S a))%nat as above%le_INR
    by (generalize (Nat.mul_le_mono _ _ _ _ A2 A2); lia).
  apply lt_INR in high. rewrite ?plus_INR, ?mult_INR, ?S_INR in *. cbn [INR].
  generalize (pos_INR a) (pos_INR s). intros.
  assert (INR a <= r /\ r <= INR a + 1) by (split; apply (power_le _ _ 3); lra).
  assert (INR s <= r ^ 2 /\ r ^ 2 <= INR s + 1) by (split; apply (power_le _ _ 1); nra). lra.
Qed.

Lemma legal_prices T K blocks rate seed h : (2 <= K)%nat ->
  (forall b k, in_unit (snd (snd (fst seed b) k))) ->
  two_prices (block_decomposition T K blocks rate seed h).
Proof.
  intros two units. destruct seed as [probes choice]. unfold block_decomposition.
  set (b := block_of _ _ _). destruct find as [k|] eqn:E.
  - apply find_some in E as [?%in_seq _]. generalize (units b k) (price_unit K k two ltac:(lia)).
    cbn [fst]. destruct (snd (probes b) k). unfold two_prices, in_unit. cbn. intros. branches; nra.
  - set (k := weighted_index _ _ _). generalize (price_unit K k two ltac:(apply weighted_index_lt; lia)).
    unfold two_prices, in_unit. cbn. lra.
Qed.

Theorem one_bit_feedback value : value = gft \/ value = social_welfare -> one_bit_bound value.
Proof.
  intros kind T large. assert (two_rounds : 2 <= INR T) by now apply (le_INR 2).
  destruct (root_powers (INR T) 4) as (r & R & fourth & powers); [lra | lia |].
  rewrite (powers 3%nat) by (cbn; lra). generalize (parameters T r large R fourth).
  destruct (block_parameters T) as [K blocks]. intros ([two some] & prices & count).
  split; [intros; now apply legal_prices|]. apply welfare_too; trivial. intros v V.
  exists (mean_earned T K blocks (learning_rate blocks K) v).
  split; [apply earned_mean; trivial; apply sqrt_pos|]. intros p q P.
  destruct (Rle_dec (INR T) 65536) as [short|long].
  - generalize (earned_nonneg T K blocks v V two some) (total_between _ _ _ p q gft_value V)
      (proj1 (claim_trade_thm5_short.proved r (INR T)) ltac:(lra)). lra.
  - assert (16 <= r) by (apply (power_le _ _ 3); lra).
    destruct (proj1 (claim_trade_thm5_logarithms.proved r (INR K)) ltac:(lra)) as (? & ? & ?).
    destruct (proj1 (claim_trade_thm5_parameters.proved r (INR K) (INR blocks) (ln (r ^ 4))
                       (ln (INR K))) ltac:(lra)) as [room bound].
    rewrite fourth in *. destruct (best_on_grid K v p q two P) as (k & less & claim1).
    rewrite (proj1 V) in claim1. apply (grid_regret T K blocks v) in less; trivial; [lra|].
    intros b. apply INR_le. generalize (nearly_equal T blocks b some). split_Rabs; lra.
Qed.

Theorem theorem_5_proved : theorem_5.
Proof. apply one_bit_feedback. now left. Qed.

Theorem welfare_proved : welfare.
Proof.
  split; [|split]; auto using full_feedback, one_bit_feedback, welfare_lower_proved.
Qed.
