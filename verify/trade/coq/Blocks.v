(** A run of Block-Decomposition, block by block, and its mean. *)

From Gamecert Require Export Tiling Probes Weights.
From Gamecert Require BlockRuns.

Section Blocks.
  Variables (T K blocks : nat) (rate : R) (v : sequence).
  Hypotheses (V : is_sequence T v) (two : (2 <= K)%nat) (some : (0 < blocks)%nat) (positive :
    0 <= rate).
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
    injection_law (Nat.max (size b) K) K (fun places =>
      bits_law b places (fun bits => f (places, bits))).

  Lemma gain_unit t k : 0 <= gain t k <= 1.
  Proof. apply (on_unit _ T); auto using gft_value. Qed.

  Lemma finite_bits b places :
    finite_law (fun bits => length bits = K /\ Forall (fun _ => True) bits) (bits_law b places).
  Proof. apply finite_product. intros. apply finite_bernoulli, gain_unit. Qed.

  Lemma finite_outcome b : finite_law (fun _ => True) (outcome_law b).
  Proof.
    apply (finite_bind (finite_injection _ K (Nat.le_max_r _ _)) _
             (fun places f => bits_law b places (fun bits => f (places, bits)))).
    intros places _. now apply (finite_map (finite_bits b places)).
  Qed.

  Lemma samples_outcome b : samples (probe_draws K) (outcome_of b) (outcome_law b).
  Proof.
    refine (samples_both
      (fun places x => table K (fun k =>
        on one_bit (probe_prices (price K k) (fst (x k)) (snd (x k)))
                                            (valuations v (start b + nth k places O))))
      (bits_law b) (samples_injection _ K (Nat.le_max_r (size b) K)) _).
    intros u. apply (samples_many _ K (fun k x =>
      on one_bit (probe_prices (price K k) (fst x) (snd x)) _)).
    intros k less. apply samples_probe; [now apply price_unit|].
    split; [apply (on_unit (fun _ _ s _ => s) T v (0, 0)) |
      apply (on_unit (fun _ _ _ b => b) T v (0, 0))];
      trivial; now intros ? ? ? ? ? ?.
  Qed.

  Definition estimated b (o : outcome) k : R :=
    if ((nth k (fst o) O <? size b) && nth k (snd o) false)%bool then 1 else 0.
  Definition estimates (os : list outcome) b : nat -> R := estimated b (nth b os ([], [])).
  Definition outcomes (probes : nat -> probe_seed) :=
    table blocks (fun b => outcome_of b (probes b)).

  Definition all_outcomes : law (list outcome) := product outcome_law blocks.

  Lemma finite_all : finite_law (fun os => length os = blocks /\
    Forall (fun _ => True) os) all_outcomes.
  Proof. apply finite_product. intros. apply finite_outcome. Qed.

  Lemma samples_all : samples (many blocks (probe_draws K)) outcomes all_outcomes.
  Proof. apply (samples_many _ blocks outcome_of). intros. apply samples_outcome. Qed.

  Lemma estimates_unit os b k : 0 <= estimates os b k <= 1.
  Proof. unfold estimates, estimated. destruct andb; lra. Qed.

  Notation mean_gain := (mean_gain T K blocks v).

  Lemma unbiased b k : (k < K <= size b)%nat ->
    outcome_law b (fun o => estimated b o k) = mean_gain b k.
  Proof.
    intros room. unfold outcome_law, estimated. rewrite Nat.max_l by lia. cbn [fst snd].
    pose (g i := if i <? size b then gain (start b + i) k else 0).
    rewrite (law_eq (injection_law _ K) _ (fun places => g (nth k places O))), injection_marginal;
      trivial.
    - apply (law_ext (finite_average (size b) ltac:(lia))). unfold g. now intros i ->%Nat.ltb_lt.
    - intros places. unfold bits_law, g. destruct (_ <? _); cbn [andb].
      + rewrite (product_marginal (fun _ => True) false K _ k (fun bit => if bit then 1 else 0));
          [unfold bernoulli; ring | intros; apply finite_bernoulli, gain_unit | lia].
      + apply (law_const (finite_bits b places)).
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
    - apply probed_some in E as [J E]. f_equal. revert E.
      apply NoDup_nth; [apply shuffle_distinct | |];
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
    destruct seed as [probes choice]. unfold block_decomposition, probed.
    rewrite L, in_block by trivial.
    replace (start b + i - start b)%nat with i by lia. cbn [fst snd].
    destruct find as [k|]; trivial. now destruct (snd (probes b) k).
  Qed.

  Lemma run_estimate seed t b k : (b < blocks)%nat -> (k < K)%nat -> (start (S b) <= t)%nat ->
    estimate T K blocks (fst seed) (run seed t) b k = estimates (outcomes (fst seed)) b k.
  Proof.
    intros B less late. unfold estimate, estimates, outcomes. rewrite table_nth by trivial.
    unfold estimated, outcome_of. cbn [fst snd]. case Nat.ltb_spec; trivial. intros inside.
    rewrite start_next in late by trivial.
    now rewrite table_nth, history_nth, posted, probed_slot by lia.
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
    intros os. unfold earned. rewrite (proj1 V), (by_blocks T blocks some). apply sum_ext.
    intros b B. apply sum_ext.
    intros i I. rewrite posted by trivial. unfold os at 1 2, outcomes. rewrite table_nth by trivial.
    unfold outcome_of. cbn [fst snd]. destruct probed as [k|] eqn:E.
    - apply probed_some in E as [less E]. rewrite table_nth, E by trivial. generalize (probe_prices
        (price K k) (fst (snd (fst seed b) k)) (snd (snd (fst seed b) k))). intros pq.
      unfold on, one_bit, gft. cbn [fst snd]. case holdsP; intros; cases; lra.
    - rewrite (weighted_index_ext _ _ (weight rate (estimates os) b)); [easy | lia |].
      intros k less.
      apply weight_ext. intros a A. apply run_estimate; try lia.
      generalize (start_le T blocks some (S a) b). lia.
  Qed.

  (** A probe loses at most what its own round would have gained. *)
  Definition forgone b (o : outcome) c : R :=
    sum K (fun k => let i := nth k (fst o) O in if i <? size b then gain (start b + i) c else 0).

  Lemma block_gain_least b o c : 0 <= block_gain b o c /\
    sum (size b) (fun i => gain (start b + i) c) - forgone b o c <= block_gain b o c.
  Proof.
    assert (probe : forall (bit : bool) t, 0 <=
      if bit then on gft (fst (valuations v t), fst (valuations v t))
                                                             (valuations v t) else 0).
    { intros [] t; [apply (on_unit _ T); auto using gft_value | lra]. }
    split. { apply sum_nonneg. intros i _. destruct probed; [apply probe | apply gain_unit]. }
    pose (hit k i := if i =? nth k (fst o) O then gain (start b + nth k (fst o) O) c else 0).
    assert (H : forall k i, 0 <= hit k i)
      by (intros; unfold hit; destruct (_ =? _); [apply gain_unit | lra]).
    apply Rle_trans with (sum (size b) (fun i => gain (start b + i) c - sum K (fun k => hit k i))).
    - rewrite sum_minus, <- sum_swap. right. f_equal. apply sum_ext. intros k _. cbn zeta. symmetry.
      case Nat.ltb_spec; [apply sum_single|]. intros late.
      apply sum_zero. intros i ?. unfold hit.
      case Nat.eqb_spec; trivial. lia.
    - apply sum_le. intros i _. destruct probed as [k|] eqn:E.
      + apply probed_some in E as [less E]. eapply Rle_trans, probe.
        generalize (term_le_sum K (fun k => hit k i) k (fun k _ => H k i) less)
          (gain_unit (start b + i) c).
        unfold hit at 1. rewrite E, Nat.eqb_refl. lra.
      + generalize (sum_nonneg K (fun k => hit k i) (fun k _ => H k i)). lra.
  Qed.

  (** * Its mean *)

  (** The law of block b's price. *)
  Definition chosen os b : law nat := proportional K (weight rate (estimates os) b).

  Lemma weights_positive os b k : 0 < weight rate (estimates os) b k.
  Proof. auto using weight_positive, estimates_unit. Qed.

  Lemma finite_chosen os b : finite_law (fun k => (k < K)%nat) (chosen os b).
  Proof. apply finite_proportional; auto using Rlt_le, sum_positive, weights_positive with arith.
    Qed.

  Lemma run_mean c0 (f : list outcome -> nat -> nat -> R) :
    block_draws K blocks
      (fun seed => let os := outcomes (fst seed) in c0 os +
         sum blocks (fun b => f os b (weighted_index K (weight rate (estimates os) b)
           (snd seed b))))
      (all_outcomes (fun os => c0 os + sum blocks (fun b => chosen os b (f os b)))).
  Proof.
    eexists. split; [|apply samples_all]. intros probes. cbn [fst snd].
    apply (weighted_choices blocks K _ (f (outcomes probes)) _ ltac:(lia)
             (weights_positive (outcomes probes))).
  Qed.

  Definition mean_earned : R :=
    all_outcomes (fun os => sum blocks (fun b => chosen os b (block_gain b (nth b os ([], []))))).

  Lemma earned_nonneg : 0 <= mean_earned.
  Proof.
    apply (law_at_least finite_all). intros os _. apply sum_nonneg. intros b _.
    apply (law_at_least (finite_chosen os b)). intros. apply block_gain_least.
  Qed.

  Lemma earned_mean c : block_draws K blocks
    (fun seed => c + earned one_bit gft (block_decomposition T K blocks rate seed) v)
      (c + mean_earned).
  Proof.
    apply (draws_eq _ _ _ _ _ (run_mean (fun _ => c) (fun os b =>
      block_gain b (nth b os ([], []))))).
    - intros seed. now rewrite run_gain.
    - now linear finite_all.
  Qed.

  Lemma mean_estimate b k : (b < blocks)%nat -> (k < K <= size b)%nat ->
    all_outcomes (fun os => estimates os b k) = mean_gain b k.
  Proof.
    intros B room. rewrite <- unbiased by trivial.
    apply (product_marginal (fun _ => True) _ _ _ _ (fun o => estimated b o k));
      auto using finite_outcome.
  Qed.

  Lemma mean_forgone b c : (K <= size b)%nat ->
    outcome_law b (fun o => forgone b o c) = INR K * mean_gain b c.
  Proof.
    intros room. unfold forgone. rewrite (law_sum (finite_outcome b)), <- sum_const. apply sum_ext.
    intros k less. unfold outcome_law. rewrite Nat.max_l by lia. cbn [fst].
    pose (g i := if i <? size b then gain (start b + i) c else 0).
    rewrite (law_eq (injection_law _ K) _ (fun places => g (nth k places O))), injection_marginal;
      [| lia | intros; apply (law_const (finite_bits b _))].
    apply (law_ext (finite_average (size b) ltac:(lia))). unfold g. now intros i ->%Nat.ltb_lt.
  Qed.

  (** A block's price is chosen before its outcome is drawn. *)
  Lemma mean_chosen b (f : outcome -> nat -> R) g : (b < blocks)%nat ->
    (forall k, (k < K)%nat -> outcome_law b (fun o => f o k) = g k) ->
    all_outcomes (fun os => chosen os b (f (nth b os ([], [])))) =
    all_outcomes (fun os => chosen os b g).
  Proof.
    intros B means. unfold all_outcomes.
    rewrite (product_fresh (fun _ => True) _ _ _ _ (fun os o => chosen os b (f o)));
      auto using finite_outcome.
    - apply law_eq. intros os. unfold chosen, proportional, Rdiv. assert (F := finite_outcome b).
      erewrite (law_eq (outcome_law b)) by (intros; apply Rmult_comm).
      rewrite (law_scale F), (law_sum F), Rmult_comm. f_equal. apply sum_ext. intros k less.
      now rewrite (law_scale F), means.
    - intros l m same. extensionality o. unfold chosen. f_equal. extensionality k. apply weight_ext.
      intros a A. unfold estimates. now rewrite same.
  Qed.

  Lemma mean_expected b : (b < blocks)%nat -> (K <= size b)%nat ->
    all_outcomes (fun os => chosen os b (estimates os b)) =
    all_outcomes (fun os => chosen os b (mean_gain b)).
  Proof. intros B room. apply (mean_chosen b (estimated b)); auto using unbiased. Qed.

  Lemma block_total b c : (0 < size b)%nat ->
    sum (size b) (fun i => gain (start b + i) c) = INR (size b) * mean_gain b c.
  Proof. intros N%lt_0_INR. unfold TradeStatements.mean_gain, average, gain. field. lra. Qed.

  Lemma mean_unit b c : (0 < size b)%nat -> 0 <= mean_gain b c <= 1.
  Proof.
    intros A%finite_average. split; [apply (law_at_least A) | apply (law_at_most A)]; intros;
      apply gain_unit.
  Qed.

  (** What the chosen price of block b would gain in a round, on average. *)
  Definition planned b : R := all_outcomes (fun os => chosen os b (mean_gain b)).

  Lemma planned_unit b : (0 < size b)%nat -> 0 <= planned b <= 1.
  Proof.
    split; [apply (law_at_least finite_all) | apply (law_at_most finite_all)]; intros os _;
      [apply (law_at_least (finite_chosen os b)) | apply (law_at_most (finite_chosen os b))];
      intros; now apply mean_unit.
  Qed.

  Hypothesis room : forall b, (b < blocks -> K <= size b)%nat.

  (** The learner gains that in all but K rounds of each block. *)
  Lemma earned_planned : sum blocks (fun b => (INR (size b) - INR K) * planned b) <= mean_earned.
  Proof.
    unfold mean_earned. rewrite (law_sum finite_all). apply sum_le. intros b B.
    assert (R := room b B). pose (f o c := INR (size b) * mean_gain b c - forgone b o c).
    eapply Rle_trans, (law_le finite_all (fun os => chosen os b (f (nth b os ([], []))))).
    - rewrite (mean_chosen b f (fun c => (INR (size b) - INR K) * mean_gain b c)); trivial.
      + right. unfold planned. rewrite <- (law_scale finite_all). apply law_eq. intros os.
        now rewrite (law_scale (finite_chosen os b)).
      + intros c _. unfold f. rewrite (law_minus (finite_outcome b)), mean_forgone by trivial.
        rewrite (law_const (finite_outcome b)). ring.
    - intros os _. apply (law_le (finite_chosen os b)). intros c _. unfold f.
      rewrite <- block_total by lia. apply block_gain_least.
  Qed.

  (** A bound on the experts' gain that holds for all estimates holds for the mean gains. *)
  Lemma experts_in_mean a c k : (k < K)%nat ->
    (forall g, (forall b k, 0 <= g b k <= 1) ->
       a * sum blocks (fun b => g b k) - sum blocks (expected_gain rate K g) <= c) ->
    a * sum blocks (fun b => mean_gain b k) - sum blocks planned <= c.
  Proof.
    intros less H.
    eapply Rle_trans, (law_at_most finite_all _ _ (fun os _ => H _ (estimates_unit os))).
    linear finite_all. rewrite !(law_sum finite_all). right.
    f_equal; [f_equal|]; apply sum_ext; intros b B; symmetry;
      [apply mean_estimate | apply mean_expected]; auto.
  Qed.
End Blocks.
