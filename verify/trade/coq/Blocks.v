(** A run of Block-Decomposition, block by block; Lemma 3; and Equations 9 and 10. *)

From Gamecert Require Export Probes Weights.

Section Tiling.
  Variables (T blocks : nat).
  Hypothesis some : (0 < blocks)%nat.
  Set Default Proof Using "All".

  Notation start := (start T blocks).
  Notation size := (block_length T blocks).

  Lemma start_bounds b : (start b * blocks <= b * T < start b * blocks + blocks)%nat.
  Proof.
    unfold TradeStatements.start.
    generalize (Nat.div_mod (b * T) blocks) (Nat.mod_upper_bound (b * T) blocks). lia.
  Qed.

  Lemma start_le a b : (a <= b)%nat -> (start a <= start b)%nat.
  Proof. intros. apply Nat.div_le_mono; nia. Qed.

  Lemma start_next b : start (S b) = (start b + size b)%nat.
  Proof. unfold block_length. generalize (start_le b (S b)). lia. Qed.

  Lemma start_last : start blocks = T.
  Proof. generalize (start_bounds blocks). nia. Qed.

  Lemma in_block b i : (i < size b)%nat -> block_of T blocks (start b + i) = b.
  Proof.
    intros I. generalize (start_bounds b) (start_bounds (S b)). rewrite start_next. intros.
    symmetry. apply Nat.div_unique with (S (start b + i) * blocks - 1 - T * b)%nat; nia.
  Qed.

  Lemma by_blocks f : sum T f = sum blocks (fun b => sum (size b) (fun i => f (start b + i)%nat)).
  Proof.
    rewrite <- start_last at 1. generalize blocks at 2 3 as n. induction n.
    - unfold TradeStatements.start. now rewrite Nat.div_0_l by lia.
    - now rewrite start_next, sum_join, IHn.
  Qed.
End Tiling.

Section Blocks.
  Variables (T K blocks : nat) (rate : R) (v : sequence).
  Hypotheses (V : is_sequence T v) (two : (2 <= K)%nat) (some : (0 < blocks)%nat) (positive : 0 <= rate).
  Set Default Proof Using "All".

  Notation start := (start T blocks).
  Notation size := (block_length T blocks).

  (** * A block's outcome: the slot of each probe, and its bit *)
  Definition outcome : Type := list nat * list bool.
  Definition gain (t k : nat) : R := on gft (price K k, price K k) (valuations v t).

  Definition outcome_of b (x : probe_seed) : outcome :=
    let places := slots T K blocks b x in
    (places, table K (fun k => on one_bit (probe_prices (price K k) (fst (snd x k)) (snd (snd x k)))
                                  (valuations v (start b + nth k places O)))).

  Definition bits_law b (places : list nat) : law (list bool) :=
    product (fun k => bernoulli (gain (start b + nth k places O) k)) K.

  Definition outcome_law b : law outcome := fun f =>
    injection_law (Nat.max (size b) K) K (fun places => bits_law b places (fun bits => f (places, bits))).

  Lemma gain_unit t k : 0 <= gain t k <= 1.
  Proof. apply (on_unit _ T); auto using gft_value. Qed.

  Lemma finite_outcome b : finite_law (fun _ => True) (outcome_law b).
  Proof.
    apply (finite_bind (finite_injection _ K (Nat.le_max_r _ _)) _
             (fun places f => bits_law b places (fun bits => f (places, bits)))).
    intros places _.
    now apply (finite_map (finite_product _ K _ (fun k _ => finite_bernoulli _ (gain_unit _ k)))).
  Qed.

  Lemma samples_outcome b : samples (probe_draws K) (outcome_of b) (outcome_law b).
  Proof.
    refine (samples_both
      (fun places x => table K (fun k => on one_bit (probe_prices (price K k) (fst (x k)) (snd (x k)))
                                            (valuations v (start b + nth k places O))))
      (bits_law b) (samples_injection _ K (Nat.le_max_r (size b) K)) _).
    intros u. apply (samples_many _ K (fun k x => on one_bit (probe_prices (price K k) (fst x) (snd x)) _)).
    intros k less. apply samples_probe; [now apply price_unit|].
    split; [apply (on_unit (fun _ _ s _ => s) T v (0, 0)) | apply (on_unit (fun _ _ _ b => b) T v (0, 0))];
      trivial; now intros ? ? ? ? ? ?.
  Qed.

  Definition estimated b (o : outcome) k : R :=
    if ((nth k (fst o) O <? size b) && nth k (snd o) false)%bool then 1 else 0.
  Definition estimates (os : list outcome) b : nat -> R := estimated b (nth b os ([], [])).
  Definition outcomes (probes : nat -> probe_seed) := table blocks (fun b => outcome_of b (probes b)).

  Definition all_outcomes : law (list outcome) := product outcome_law blocks.

  Lemma finite_all : finite_law (fun os => length os = blocks /\ Forall (fun _ => True) os) all_outcomes.
  Proof. apply finite_product. intros. apply finite_outcome. Qed.

  Lemma samples_all : samples (many blocks (probe_draws K)) outcomes all_outcomes.
  Proof. apply (samples_many _ blocks outcome_of). intros. apply samples_outcome. Qed.

  Lemma estimates_unit os b k : 0 <= estimates os b k <= 1.
  Proof. unfold estimates, estimated. destruct andb; lra. Qed.

  Definition mean_gain b k : R := average (size b) (fun i => gain (start b + i) k).

  Lemma unbiased b k : (k < K <= size b)%nat -> outcome_law b (fun o => estimated b o k) = mean_gain b k.
  Proof.
    intros room. unfold outcome_law, estimated. rewrite Nat.max_l by lia. cbn [fst snd].
    pose (g i := if i <? size b then gain (start b + i) k else 0).
    rewrite (law_eq (injection_law _ K) _ (fun places => g (nth k places O))), injection_marginal; trivial.
    - apply (law_ext (finite_average (size b) ltac:(lia))). unfold g. now intros i ->%Nat.ltb_lt.
    - intros places. unfold bits_law, g. destruct (_ <? _); cbn [andb].
      + rewrite (product_marginal (fun _ => True) false K _ k (fun bit => if bit then 1 else 0));
          [unfold bernoulli; ring | intros; apply finite_bernoulli, gain_unit | lia].
      + eapply law_const, finite_product. intros. apply finite_bernoulli, gain_unit.
  Qed.

  (** * The run is a function of the outcomes *)
  Notation run seed := (history one_bit (block_decomposition T K blocks rate seed) v).

  Definition probed (places : list nat) i := find (fun k => nth k places O =? i) (seq 0 K).

  Lemma probed_some places i k : probed places i = Some k -> (k < K)%nat /\ nth k places O = i.
  Proof. intros [?%in_seq ?%Nat.eqb_eq]%find_some. lia. Qed.

  Lemma probed_slot b x k : (k < K)%nat ->
    probed (slots T K blocks b x) (nth k (slots T K blocks b x) O) = Some k.
  Proof.
    intros less. destruct probed as [j|] eqn:E.
    - apply probed_some in E as [J E]. f_equal. revert E. apply NoDup_nth; [apply shuffle_distinct | |];
        unfold slots, injection; now rewrite shuffle_length, table_length.
    - now generalize (find_none _ _ E k ltac:(apply in_seq; lia)); rewrite Nat.eqb_refl.
  Qed.

  Lemma posted seed b i : (i < size b)%nat -> let h := run seed (start b + i) in
    block_decomposition T K blocks rate seed h =
    match probed (slots T K blocks b (fst seed b)) i with
    | Some k => probe_prices (price K k) (fst (snd (fst seed b) k)) (snd (snd (fst seed b) k))
    | None => let w := weight rate (estimate T K blocks (fst seed) h) b in
              (price K (weighted_index K w (snd seed b)), price K (weighted_index K w (snd seed b)))
    end.
  Proof.
    intros I h. assert (L : length h = (start b + i)%nat) by apply history_length. clearbody h.
    destruct seed as [probes choice]. unfold block_decomposition, probed. rewrite L, in_block by trivial.
    replace (start b + i - start b)%nat with i by lia. cbn [fst snd].
    destruct find as [k|]; trivial. now destruct (snd (probes b) k).
  Qed.

  Lemma run_estimate seed t b k : (b < blocks)%nat -> (k < K)%nat -> (start (S b) <= t)%nat ->
    estimate T K blocks (fst seed) (run seed t) b k = estimates (outcomes (fst seed)) b k.
  Proof.
    intros B less late. unfold estimate, estimates, outcomes. rewrite table_nth by trivial.
    unfold estimated, outcome_of. cbn [fst snd]. case Nat.ltb_spec; trivial. intros inside.
    rewrite start_next in late by trivial. now rewrite table_nth, history_nth, posted, probed_slot by lia.
  Qed.

  (** What a block gains if its price is c. *)
  Definition block_gain b (o : outcome) c : R := sum (size b) (fun i =>
    let sb := valuations v (start b + i) in
    match probed (fst o) i with
    | Some k => if nth k (snd o) false then on gft (fst sb, fst sb) sb else 0
    | None => gain (start b + i) c
    end).

  Lemma run_gain seed : let os := outcomes (fst seed) in
    earned one_bit gft (block_decomposition T K blocks rate seed) v =
    sum blocks (fun b => block_gain b (nth b os ([], []))
                           (weighted_index K (weight rate (estimates os) b) (snd seed b))).
  Proof.
    intros os. unfold earned. rewrite (proj1 V), (by_blocks T blocks some). apply sum_ext. intros b B. apply sum_ext.
    intros i I. rewrite posted by trivial. unfold os at 1 2, outcomes. rewrite table_nth by trivial.
    unfold outcome_of. cbn [fst snd]. destruct probed as [k|] eqn:E.
    - apply probed_some in E as [less E]. rewrite table_nth, E by trivial. generalize (probe_prices
        (price K k) (fst (snd (fst seed b) k)) (snd (snd (fst seed b) k))). intros pq.
      unfold on, one_bit, gft. cbn [fst snd]. case holdsP; intros; cases; lra.
    - rewrite (weighted_index_ext _ _ (weight rate (estimates os) b)); [easy | lia |]. intros k less.
      apply weight_ext. intros a A. apply run_estimate; try lia. generalize (start_le T blocks some (S a) b). lia.
  Qed.

  (** A probe loses at most its own round. *)
  Lemma block_gain_least b o c :
    0 <= block_gain b o c /\ sum (size b) (fun i => gain (start b + i) c) - INR K <= block_gain b o c.
  Proof.
    assert (probe : forall (bit : bool) t, 0 <= if bit then on gft (fst (valuations v t), fst (valuations v t))
                                                             (valuations v t) else 0).
    { intros [] t; [apply (on_unit _ T); auto using gft_value | lra]. }
    split. { apply sum_nonneg. intros i _. destruct probed; [apply probe | apply gain_unit]. }
    pose (hit k i := if i =? nth k (fst o) O then 1 else 0).
    assert (H : forall k i, 0 <= hit k i) by (intros; unfold hit; destruct (_ =? _); lra).
    apply Rle_trans with (sum (size b) (fun i => gain (start b + i) c - sum K (fun k => hit k i))).
    - rewrite sum_minus, <- sum_swap. enough (sum K (fun k => sum (size b) (hit k)) <= INR K * 1) by lra.
      rewrite <- sum_const. apply sum_le. intros k _.
      rewrite <- (sum_single (size b + S (nth k (fst o) O)) (nth k (fst o) O) 1), sum_join by lia.
      apply Rle_trans with (sum (size b) (hit k) + 0); [lra|]. apply Rplus_le_compat_l, sum_nonneg.
      intros. apply H.
    - apply sum_le. intros i _. destruct probed as [k|] eqn:E.
      + apply probed_some in E as [less E]. eapply Rle_trans, probe.
        generalize (term_le_sum K (fun k => hit k i) k (fun k _ => H k i) less) (gain_unit (start b + i) c).
        unfold hit at 1. rewrite E, Nat.eqb_refl. lra.
      + generalize (sum_nonneg K (fun k => hit k i) (fun k _ => H k i)). lra.
  Qed.

  (** * Its mean *)

  (** The law of block b's price. *)
  Definition chosen os b : law nat := proportional K (weight rate (estimates os) b).

  Lemma weights_positive os b k : 0 < weight rate (estimates os) b k.
  Proof. auto using weight_positive, estimates_unit. Qed.

  Lemma finite_chosen os b : finite_law (fun k => (k < K)%nat) (chosen os b).
  Proof. apply finite_proportional; auto using Rlt_le, sum_positive, weights_positive with arith. Qed.

  Lemma run_mean c0 (f : list outcome -> nat -> nat -> R) :
    block_draws K blocks
      (fun seed => let os := outcomes (fst seed) in c0 os +
         sum blocks (fun b => f os b (weighted_index K (weight rate (estimates os) b) (snd seed b))))
      (all_outcomes (fun os => c0 os + sum blocks (fun b => chosen os b (f os b)))).
  Proof.
    eexists. split; [|apply samples_all]. intros probes. cbn [fst snd].
    apply (weighted_choices blocks K _ (f (outcomes probes)) _ ltac:(lia)
             (weights_positive (outcomes probes))).
  Qed.

  Definition mean_earned : R :=
    all_outcomes (fun os => sum blocks (fun b => chosen os b (block_gain b (nth b os ([], []))))).

  Lemma earned_mean c : block_draws K blocks
    (fun seed => c + earned one_bit gft (block_decomposition T K blocks rate seed) v) (c + mean_earned).
  Proof.
    apply (draws_eq _ _ _ _ _ (run_mean (fun _ => c) (fun os b => block_gain b (nth b os ([], []))))).
    - intros seed. now rewrite run_gain.
    - now linear finite_all.
  Qed.

  Lemma mean_estimate b k : (b < blocks)%nat -> (k < K <= size b)%nat ->
    all_outcomes (fun os => estimates os b k) = mean_gain b k.
  Proof.
    intros B room. rewrite <- unbiased by trivial.
    apply (product_marginal (fun _ => True) _ _ _ _ (fun o => estimated b o k)); auto using finite_outcome.
  Qed.

  (** A block's price is chosen before its estimates are drawn. *)
  Lemma mean_chosen b : (b < blocks)%nat -> (K <= size b)%nat ->
    all_outcomes (fun os => chosen os b (estimates os b)) = all_outcomes (fun os => chosen os b (mean_gain b)).
  Proof.
    intros B room. unfold all_outcomes, estimates at 1.
    rewrite (product_fresh (fun _ => True) _ _ _ _ (fun os o => chosen os b (estimated b o)));
      auto using finite_outcome.
    - apply law_eq. intros os. unfold chosen, proportional, Rdiv. assert (F := finite_outcome b).
      erewrite (law_eq (outcome_law b)) by (intros; apply Rmult_comm).
      rewrite (law_scale F), (law_sum F), Rmult_comm. f_equal. apply sum_ext. intros k less.
      now rewrite (law_scale F), unbiased.
    - intros l m same. extensionality o. unfold chosen. f_equal. extensionality k. apply weight_ext.
      intros a A. unfold estimates. now rewrite same.
  Qed.
End Blocks.

Theorem lemma_3_proved : lemma_3.
Proof.
  intros T K blocks rate v b k V R B less [two room] final. assert (some : (0 < blocks)%nat) by lia.
  pose (estimate os := estimates T blocks os b k).
  apply (draws_eq _ _ _ _ _ (run_mean T K blocks rate v V two some R estimate (fun _ _ _ => 0))).
  - intros seed. unfold final. cbn zeta. rewrite sum_const, run_estimate; trivial; [unfold estimate; ring|].
    rewrite <- (start_last T blocks) at 2 by trivial. now apply start_le.
  - etransitivity; [|now apply (mean_estimate T K blocks rate v)]. apply law_eq. intros os.
    rewrite (sum_ext _ _ (fun _ => 0)), sum_const; [unfold estimate; ring|]. intros.
    unfold chosen, proportional. rewrite (sum_ext _ _ (fun _ => 0)), sum_const; intros; lra.
Qed.
