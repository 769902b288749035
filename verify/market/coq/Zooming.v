(** What Algorithm 1 keeps true along one history: covering, and both parts of Lemma 2. The
    inequalities come from the kernel's certificates. *)

From Gamecert Require Export BuyerHistories.
From Gamecert Require MarketRuns claim_market_covering_slope claim_market_covering_fresh.
From Gamecert Require claim_market_lemma2_pulls_step claim_market_lemma2_separation_step.

Section Run.
  Variables (k T : nat) (lambda : R) (h : history) (active : nat -> list nat) (u : nat -> R) (d :
    nat).
  Hypothesis run : zooming_run k T lambda h active u d.

  Lemma run_facts : (2 <= T)%nat /\ 0 < lambda /\ (d < 2 ^ k)%nat /\ 0 < 1 / INR k /\
    INR k * (1 / INR k) = 1.
  Proof.
    destruct run as (K%le_INR & L & long & [D _] & _). cbn in K.
    repeat split; trivial; [lia | apply Rdiv_lt_0_compat | field]; lra.
  Qed.

  Lemma gap_range a : (a < 2 ^ k)%nat ->
    0 <= u d - u a <= 3 /\ lambda * (distance k a d - 1 / INR k) <= u d - u a
      <= lambda * distance k a d.
  Proof.
    intros A. destruct run as (K & L & _ & C & U & _).
    generalize (gap_nonneg k lambda u d a L C A) (proj2 C a A) (U a A) (U d (proj1 C)).
    unfold is_close. lra.
  Qed.

  Lemma round t : (t < T)%nat -> zooming_round k T lambda h t (active t) (active (S t)).
  Proof. apply run. Qed.

  Lemma stays_active t a : (t < T)%nat -> In a (active t) -> In a (active (S t)).
  Proof. intros [[[_ ->] | (b & _ & _ & ->)] _]%round; cbn; auto. Qed.

  Lemma active_valid t a : (t <= T)%nat -> In a (active t) -> (a < 2 ^ k)%nat.
  Proof.
    induction t; intros I.
    - destruct run as (_ & _ & _ & _ & _ & (first & F & ->) & _). now intros [<-|[]].
    - destruct (round t I) as [[[_ ->] | (b & B & _ & ->)] _]; [|intros [<-|]]; auto with arith.
  Qed.

  Lemma bought_valid t : (t < T)%nat -> (bought h t < 2 ^ k)%nat.
  Proof. intros I. now apply (active_valid (S t)), round. Qed.

  Lemma inactive t a : (t <= T)%nat -> ~ In a (active t) -> pulls h t a = 0.
  Proof.
    induction t; intros I N; trivial. rewrite pulls_next, IHt by auto using stays_active with arith.
    destruct (Nat.eqb_spec (bought h t) a) as [<-|]; [|ring]. destruct N. now apply round.
  Qed.

  Lemma covers_itself t set a : In a set -> covered k T lambda h t set a.
  Proof.
    exists a. split; trivial. apply covers_iff; try apply run_facts.
    rewrite distance_is, hamming_self.
    cbn [INR]. rewrite Rmult_0_l, Rmult_0_r. apply sqrt_pos.
  Qed.

  (** With two sellers or more, gaps of at most 3 keep λ below the first radius. *)
  Lemma first_radius D : (2 <= k)%nat -> 0 <= D <= 1 ->
    covers lambda D (squared_radius (ln (INR T)) 0).
  Proof.
    intros K%le_INR range. destruct run_facts as (long%le_INR & L & _ & _ & whole).
    destruct claim_market_covering_fresh.proved as [wide narrow]. unfold covers, squared_radius.
    destruct (antipode k d) as (a & A%gap_range & far). rewrite distance_is, far, whole in A.
    generalize (proj1 (claim_market_covering_slope.proved (INR k) lambda (u d - u a))).
    generalize (proj1 (wide lambda D (INR T))) (proj1 (narrow lambda D (INR T))). rewrite Rplus_0_l.
    destruct run as (_ & _ & [large%le_INR | [_ small]] & _); cbn [INR] in *; lra.
  Qed.

  Lemma all_covered t b : (t < T)%nat -> (b < 2 ^ k)%nat -> covered k T lambda h t (active (S t)) b.
  Proof.
    intros I B. destruct (round t I) as [[[H ->] | (a & A & N & ->)] _]; auto.
    assert (fresh : ~ In a (active t)) by auto using covers_itself.
    destruct (le_lt_dec 2 k) as [K | K].
    - exists a. split; [now left|]. rewrite inactive by auto with arith.
      now apply first_radius, distance_range.
    - assert (old : forall r, (r <= T)%nat -> exists c, In c (active r)).
      { induction r; intros R; [|destruct (round r R) as (_ & H & _); eauto].
        destruct run as (_ & _ & _ & _ & _ & (c & _ & ->) & _). exists c. now left. }
      destruct (old t) as [c C]; [lia|]. assert (V := active_valid t c ltac:(lia) C).
      assert (2 ^ k <= 2 ^ 1)%nat by (apply Nat.pow_le_mono_r; lia).
      change (2 ^ 1)%nat with 2%nat in *.
      apply covers_itself. assert (a <> c) by congruence.
      assert (a = b \/ c = b) as [<-|<-] by lia; cbn; auto.
  Qed.

  Hypothesis good : clean k T h u.

  (** Equation 12, in the round of the purchase. *)
  Lemma chosen t : (t < T)%nat -> u d - u (bought h t) <= 3 * radius T h t (bought h t).
  Proof.
    intros I. destruct (all_covered t d I) as (a & A & near%covers_iff); try apply run_facts.
    assert (V := active_valid (S t) a I A). unfold distance in near.
    rewrite hamming_symmetric in near.
    generalize (proj2 (proj2 (round t I)) a A) (gap_range a V) (good t a ltac:(lia) V)
      (good t _ ltac:(lia) (bought_valid t I)).
    unfold index, zooming_index, distance, Rabs. do 2 destruct Rcase_abs; lra.
  Qed.

  Lemma seldom_bought t a : (t <= T)%nat -> pulls h t a * (u d - u a) ^ 2 <= 108 * ln (INR T).
  Proof.
    destruct run_facts as [long _]. induction t; intros I.
    { generalize (horizon_bounds T long). cbn. lra. }
    rewrite pulls_next.
    destruct (Nat.eqb_spec (bought h t) a) as [<-|]; [|rewrite Rplus_0_r; auto with arith].
    generalize (chosen t I) (gap_range _ (bought_valid t I)) (pulls_nonneg h t (bought h t)).
    destruct (radius_facts T h long t (bought h t)) as (_ & square & _).
    set (n := pulls _ _ _) in *. set (c := radius _ _ _ _) in *. intros.
    apply (claim_market_lemma2_pulls_step.proved (n + 1) c). replace (n + 1 - 1) with n by ring.
    unfold squared_radius in square. lra.
  Qed.

  Lemma uncovered_is_far t a b : (t <= T)%nat -> In a (active t) ->
    ~ covered k T lambda h t (active t) b ->
    (u d - u a) / 4 < lambda * distance k b a.
  Proof.
    intros I A N. destruct run_facts as ([two _]%horizon_bounds & L & _).
    assert (outside : squared_radius (ln (INR T)) (pulls h t a) < (lambda * distance k b a) ^ 2).
    { apply Rnot_le_lt. intros inside. apply N. now exists a. }
    generalize (seldom_bought t a I) (gap_range a (active_valid t a I A)) (pulls_nonneg h t a).
    generalize (distance_range k b a). unfold squared_radius in outside.
    destruct (claim_market_lemma2_separation_step.proved
                (INR T) (pulls h t a) lambda (distance k b a) (u d - u a)) as [step _]. lra.
  Qed.

  Lemma separated t a b : (t <= T)%nat -> In a (active t) -> In b (active t) -> a <> b ->
    Rmin (u d - u a) (u d - u b) / 4 < lambda * distance k a b.
  Proof.
    induction t; intros I.
    - destruct run as (_ & _ & _ & _ & _ & (c & _ & ->) & _). now intros [<-|[]] [<-|[]].
    - assert (J : (t <= T)%nat) by lia.
      destruct (round t I) as [[[_ ->] | (c & _ & N & ->)] _]; auto.
      generalize (Rmin_l (u d - u a) (u d - u b)) (Rmin_r (u d - u a) (u d - u b)).
      intros L R [<-|A] [<-|B] D; [easy | | | auto].
      + generalize (uncovered_is_far t b c J B N). lra.
      + generalize (uncovered_is_far t a c J A N). unfold distance. rewrite hamming_symmetric. lra.
  Qed.
End Run.

Theorem always_covered_proved : always_covered.
Proof. exact all_covered. Qed.

Theorem lemma_2_pulls_proved : lemma_2_pulls.
Proof. exact seldom_bought. Qed.

Theorem lemma_2_separation_proved : lemma_2_separation.
Proof.
  intros k T lambda h active u d run good t a b I A B D.
  eauto 6 using separated, distance_least, active_valid.
Qed.
