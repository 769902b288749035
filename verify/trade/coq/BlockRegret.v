(** The regret of Block-Decomposition: Lemma 3, Theorem 5 and its steps. *)

From Gamecert Require Import Blocks.
From Gamecert Require claim_trade_eq9_rate claim_trade_thm5_short claim_trade_thm5_logarithms.
From Gamecert Require claim_trade_thm5_parameters claim_trade_thm5_combination_slack.

Theorem lemma_3_proved : lemma_3.
Proof.
  intros T K blocks rate v b k V R B less [two room] final. assert (some : (0 < blocks)%nat) by lia.
  pose (estimate os := estimates T blocks os b k).
  apply (draws_eq _ _ _ _ _ (run_mean T K blocks rate v V two some R estimate (fun _ _ _ => 0))).
  - intros seed. unfold final. cbn zeta.
    rewrite sum_const, run_estimate; trivial; [unfold estimate; ring|].
    rewrite <- (start_last T blocks) at 2 by trivial. now apply start_le.
  - etransitivity; [|now apply (mean_estimate T K blocks rate v)]. apply law_eq. intros os.
    rewrite sum_zero; [unfold estimate; ring|]. intros.
    unfold chosen, proportional. rewrite sum_zero; intros; lra.
Qed.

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

Theorem equation_9_proved : equation_9.
Proof.
  intros blocks K g k two some less G.
  destruct (rate_positive blocks K two some) as (L & R & square).
  set (rate := learning_rate blocks K) in *.
  apply (claim_trade_eq9_rate.proved rate). repeat split; auto using lt_0_INR.
  - assert (0 <= sum blocks (expected_gain rate K g)).
    { apply sum_nonneg. intros b _.
      assert (W := fun k => weight_positive rate g b k (Rlt_le _ _ R) G).
      apply (law_at_least (finite_proportional K _ (fun k _ => Rlt_le _ _ (W k))
                             (sum_positive K _ ltac:(lia) W))). intros. apply G. }
    generalize (sum_between blocks (fun b => g b k) 0 1 (fun b _ => G b k)).
    unfold experts_regret, expected_gain in *. lra.
  - now apply experts_proved.
Qed.

Section Regret.
  Variables (T K blocks : nat) (v : sequence).
  Hypotheses (V : is_sequence T v) (two : (2 <= K)%nat) (some : (0 < blocks)%nat).
  Hypothesis room : forall b, (b < blocks -> K <= block_length T blocks b)%nat.
  Set Default Proof Using "All".

  Notation rate := (learning_rate blocks K).
  Notation mean := (mean_gain T K blocks v).
  Notation planned := (planned T K blocks rate v).

  Lemma total_by_blocks k : total gft (price K k) (price K k) v =
    sum blocks (fun b => INR (block_length T blocks b) * mean b k).
  Proof.
    unfold total. rewrite (proj1 V), (by_blocks T blocks some). apply sum_ext. intros b ?%room.
    apply (block_total T K blocks 0 v); trivial; lra || lia.
  Qed.

  Lemma planned_regret k : (k < K)%nat ->
    sum blocks (fun b => mean b k) - sum blocks planned <= 2 * sqrt (INR blocks * ln (INR K)).
  Proof.
    intros less. rewrite <- (Rmult_1_l (sum _ _)) at 1.
    apply experts_in_mean; trivial; [apply sqrt_pos|].
    intros g G. rewrite Rmult_1_l. now apply equation_9_proved.
  Qed.

  (** Each block loses K to its probes, and 1 to its uneven length. *)
  Lemma grid_regret k : (k < K)%nat ->
    total gft (price K k) (price K k) v - mean_earned T K blocks rate v <=
    INR T / INR blocks * (2 * sqrt (INR blocks * ln (INR K))) + INR blocks * (INR K + 1).
  Proof.
    intros experts%planned_regret. assert (R : 0 <= rate) by apply sqrt_pos.
    apply (Rmult_le_compat_l (INR T / INR blocks)) in experts;
      [|apply Rmult_le_pos; auto using pos_INR, Rlt_le, Rinv_0_lt_compat, lt_0_INR].
    assert (gains := earned_planned T K blocks rate v V two some R room).
    enough (total gft (price K k) (price K k) v -
            sum blocks (fun b => (INR (block_length T blocks b) - INR K) * planned b) <=
            INR T / INR blocks * (sum blocks (fun b => mean b k) - sum blocks planned) +
            INR blocks * (INR K + 1)) by lra.
    rewrite total_by_blocks, <- !sum_minus, <- sum_scale, <- sum_const, <- sum_add.
    apply sum_le. intros b B%room.
    generalize (nearly_equal T blocks b some) (pos_INR K)
      (mean_unit T K blocks rate v V two some R b k ltac:(lia))
      (planned_unit T K blocks rate v V two some R b ltac:(lia)).
    intros. assert (INR K * planned b <= INR K) by nra.
    assert ((INR (block_length T blocks b) - INR T / INR blocks) * (mean b k - planned b) <= 1)
      by (split_Rabs; nra). lra.
  Qed.
End Regret.

Theorem equation_10_proved : equation_10.
Proof.
  intros T K blocks v V two some room rate final choice gain. assert (R : 0 <= rate) by apply sqrt_pos.
  exists (sum blocks (planned T K blocks rate v)). split; [|now apply planned_regret].
  apply (draws_eq _ _ _ _ _
    (run_mean T K blocks rate v V two some R (fun _ => 0) (fun _ => mean_gain T K blocks v))).
  - intros seed. cbn zeta. rewrite Rplus_0_l. apply sum_ext. intros b B. f_equal.
    apply weighted_index_ext; [lia|]. intros k less. apply weight_ext. intros a A. symmetry.
    apply run_estimate; trivial; [lia|]. rewrite <- (start_last T blocks some) at 2.
    apply start_le; lia.
  - assert (F := finite_all T K blocks rate v V two some R). linear F. rewrite (law_sum F).
    apply Rplus_0_l.
Qed.

Theorem combination_proved : combination.
Proof.
  intros K blocks size [two fits] some T. set (rate := 2 * sqrt _). assert (B := lt_0_INR _ some).
  destruct (rate_positive blocks K two some) as [L _].
  assert (ratio : 0 < ln (INR K) / INR blocks) by now apply Rdiv_lt_0_compat.
  assert (R : 0 < rate) by (generalize (sqrt_lt_R0 _ ratio); unfold rate; lra).
  assert (square : rate ^ 2 * INR blocks = 4 * ln (INR K)).
  { unfold rate. rewrite Rpow_mult_distr, pow2_sqrt by lra. field. lra. }
  assert (root : 2 * sqrt (INR blocks * ln (INR K)) = rate * INR blocks).
  { replace (INR blocks * ln (INR K)) with ((rate * INR blocks / 2) ^ 2) by nra.
    rewrite sqrt_pow2; nra. }
  assert (equal : forall b, block_length T blocks b = size).
  { intros b. unfold block_length, start, T. rewrite !Nat.mul_assoc, !Nat.div_mul; lia. }
  assert (room : forall b, (b < blocks -> K <= block_length T blocks b)%nat)
    by (intros; now rewrite equal).
  apply welfare_too; [now left|]. intros v V. assert (R0 := Rlt_le _ _ R).
  exists (mean_earned T K blocks rate v). split; [now apply earned_mean|]. intros p q P.
  destruct (best_on_grid K v p q two P) as (k & less & claim1).
  assert (gains := earned_planned T K blocks rate v V two some R0 room).
  rewrite (proj1 V), (total_by_blocks T K blocks v V two some room) in claim1.
  erewrite sum_ext, sum_scale in claim1 by (intros; now rewrite equal).
  erewrite sum_ext, sum_scale in gains by (intros; now rewrite equal).
  assert (learned : (1 - rate / 2) * sum blocks (fun b => mean_gain T K blocks v b k) -
                    sum blocks (planned T K blocks rate v) <= ln (INR K) / rate).
  { apply experts_in_mean; trivial. intros g G. apply Rmult_le_reg_l with rate; trivial.
    replace (rate * (ln (INR K) / rate)) with (ln (INR K)) by (field; lra).
    generalize (weights_gain rate K g R G blocks k less). lra. }
  assert (0 <= sum blocks (fun b => mean_gain T K blocks v b k)).
  { apply sum_nonneg. intros b _. apply (mean_unit T K blocks rate); trivial. rewrite equal. lia. }
  set (G := sum blocks (fun b => mean_gain _ _ _ _ b k)) in *.
  change (fun b => planned T K blocks rate v b) with (planned T K blocks rate v) in gains.
  set (A := sum blocks (planned _ _ _ _ _)) in *.
  assert (sizes : 1 < INR K <= INR size) by (split; [now apply lt_1_INR | now apply le_INR]).
  assert (rounds : INR T = INR size * INR blocks) by apply mult_INR.
  assert (mesh : 0 <= INR T / (INR K - 1))
    by (apply Rmult_le_pos; [apply pos_INR | left; apply Rinv_0_lt_compat; lra]).
  generalize (total_between _ _ _ p q gft_value V) (earned_nonneg T K blocks rate v V two some R0).
  intros. replace (2 * INR size * _) with (INR size * (rate * INR blocks)) by (rewrite <- root;
    ring).
  destruct (Rle_dec rate 2) as [slow|fast].
  2: assert (INR T * 1 <= INR T * rate) by nra; rewrite rounds in *; nra.
  (* No price gains more than T, so the grid's gain counts only up to half of that. *)
  pose (half := Rmin G (INR blocks / 2)). pose (f := INR K / INR size).
  assert (F : f * INR size = INR K) by (unfold f; field; lra).
  assert (0 <= half <= G /\ half <= INR blocks / 2 /\
          total gft p q v <= 2 * (INR size * half) + INR T / (INR K - 1))
    by (unfold half, Rmin; destruct Rle_dec; lra).
  assert (slack : 2 * half - 2 * (1 - f) * A <= rate * INR blocks + f * INR blocks).
  { apply (claim_trade_thm5_combination_slack.proved rate (INR blocks) (ln (INR K))).
    repeat split; nra. }
  apply (Rmult_le_compat_l (INR size)) in slack; [|lra]. rewrite <- F in gains at 1.
  rewrite <- F at 1. lra.
Qed.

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
  - set (k := weighted_index _ _ _).
    generalize (price_unit K k two ltac:(apply weighted_index_lt; lia)).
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
  - generalize (earned_nonneg T K blocks (learning_rate blocks K) v V two some (sqrt_pos _))
      (total_between _ _ _ p q gft_value V)
      (proj1 (claim_trade_thm5_short.proved r (INR T)) ltac:(lra)). lra.
  - assert (16 <= r) by (apply (power_le _ _ 3); lra).
    destruct (proj1 (claim_trade_thm5_logarithms.proved r (INR K)) ltac:(lra)) as (? & ? & ?).
    destruct (proj1 (claim_trade_thm5_parameters.proved r (INR K) (INR blocks) (ln (r ^ 4))
                       (ln (INR K))) ltac:(lra)) as [room bound].
    rewrite fourth in *. destruct (best_on_grid K v p q two P) as (k & less & claim1).
    rewrite (proj1 V) in claim1. apply (grid_regret T K blocks v) in less; trivial; [lra|].
    intros b _. apply INR_le. generalize (nearly_equal T blocks b some). split_Rabs; lra.
Qed.

Theorem theorem_5_proved : theorem_5.
Proof. apply one_bit_feedback. now left. Qed.
