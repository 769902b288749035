(** Section 5's hypotheses can be met. Algorithm 1 has a run on any rewards, and here each reward
    is a fair coin's ±1 away from its mean. *)

From Coq Require Import Classical_Prop.
From Gamecert Require Import BuyerHistories.

Definition greatest (f : nat -> R) (set : list nat) : nat :=
  fold_right (fun a b => if Rle_dec (f a) (f b) then b else a) (hd O set) set.

Lemma greatest_is f set : set <> [] ->
  In (greatest f set) set /\ forall a, In a set -> f a <= f (greatest f set).
Proof.
  intros N. unfold greatest.
  assert (first : In (hd O set) set) by (destruct set; [easy | now left]).
  revert first. generalize (hd O set). intros first F. set (top := fold_right _ _ _).
  enough (In top (first :: set) /\ forall a, In a set -> f a <= f top) as [[<-|] ?]; auto.
  subst top. clear. induction set as [|b set [I H]]; cbn in *; [tauto|].
  destruct Rle_dec; (split; [tauto|]); intros a [<-|?%H]; lra.
Qed.

Section Learner.
  Variables (k T : nat) (lambda : R).

  Definition activate t h set :=
    let uncovered b :=
      if ClassicalDedekindReals.sig_not_dec (covered k T lambda h t set b) then false else true in
    match find uncovered (seq 0 (2 ^ k)) with Some b => b :: set | None => set end.

  Definition pick t (now : history * list nat) :=
    greatest (index T (fst now) t) (activate t (fst now) (snd now)).

  (** The history and the active set before round t, where order a pays [pay t a] in round t. *)
  Fixpoint state (pay : nat -> nat -> R) t : history * list nat :=
    match t with
    | O => (Build_history (fun _ => O) (fun _ => 0), [O])
    | S t => let now := state pay t in
        ({| bought r := if r =? t then pick t now else bought (fst now) r;
            reward r := if r =? t then pay t (pick t now) else reward (fst now) r |},
         activate t (fst now) (snd now))
    end.

  Definition play pay :=
    {| bought t := pick t (state pay t); reward t := pay t (pick t (state pay t)) |}.

  Lemma no_foresight pay pay' t : (forall r a, (r < t)%nat -> pay r a = pay' r a) ->
    state pay t = state pay' t.
  Proof. induction t; intros H; cbn; trivial. now rewrite IHt, H by auto. Qed.

  Variable pay : nat -> nat -> R.

  Lemma remembers t a : let h := fst (state pay t) in
    pulls (play pay) t a = pulls h t a /\ total (play pay) t a = total h t a.
  Proof.
    assert (H : forall r, (r < t)%nat -> bought (play pay) r = bought (fst (state pay t)) r /\
                                        reward (play pay) r = reward (fst (state pay t)) r).
    { induction t; intros r R; [easy|]. cbn [state fst bought reward].
      destruct (Nat.eqb_spec r t) as [->|]; [easy | apply IHt; lia]. }
    split; [apply (f_equal INR), same_counts, H | apply sum_ext; now intros r [-> ->]%H].
  Qed.

  Lemma active_orders t : snd (state pay t) <> [] /\ forall a, In a (snd (state pay t)) ->
    (a < 2 ^ k)%nat.
  Proof.
    induction t; cbn [state snd].
    - split; [easy|]. intros a [<-|[]]. generalize (Nat.pow_nonzero 2 k). lia.
    - unfold activate. destruct find eqn:F; trivial. apply find_some in F as [B%in_seq _].
      split; [easy|]. intros a [<-|]; [lia | now apply IHt].
  Qed.

  Lemma play_valid t : (bought (play pay) t < 2 ^ k)%nat.
  Proof. apply (active_orders (S t)), greatest_is, (active_orders (S t)). Qed.

  Lemma play_zooms : zooms k T lambda (play pay) (fun t => snd (state pay t)).
  Proof.
    split; [exists O; split; trivial; apply (active_orders O); now left|]. intros t _.
    assert (C : forall set b, covered k T lambda (play pay) t set b <->
      covered k T lambda (fst (state pay t)) t set b).
    { intros. unfold covered. now setoid_rewrite (fun a => proj1 (remembers t a)). }
    assert (I : forall a, index T (play pay) t a = index T (fst (state pay t)) t a).
    { intros. unfold index, sample_mean, radius. now destruct (remembers t a) as [-> ->]. }
    split; [|setoid_rewrite I; apply greatest_is, (active_orders (S t))].
    cbn [state snd]. unfold activate. destruct find as [b|] eqn:F.
    - apply find_some in F as [B%in_seq F]. right. exists b. rewrite C.
      destruct ClassicalDedekindReals.sig_not_dec; [easy|]. repeat split; trivial. lia.
    - left. split; trivial. intros b B. apply C, NNPP.
      apply find_none with (x := b) in F; [|apply in_seq; lia].
      now destruct ClassicalDedekindReals.sig_not_dec.
  Qed.
End Learner.

Definition sign (heads : bool) : R := if heads then 1 else -1.

(** The first T coins are fair and independent. *)
Fixpoint tosses (T : nat) : expectation (nat -> bool) :=
  match T with
  | O => surely (fun _ => true)
  | S T => bind (tosses T) (fun x =>
    bind coin (fun c => surely (fun r => if r =? T then c else x r)))
  end.

Lemma tosses_fair T t stake : (t < T)%nat ->
  known (fun x y => forall r, (r < t)%nat -> x r = y r) stake ->
    tosses T (fun x => stake x * sign (x t)) = 0.
Proof.
  intros I K. assert (later : forall T x c, (t <= T)%nat ->
    stake (fun r => if r =? T then c else x r) = stake x).
  { intros T' x c J. apply K. intros r R. destruct (Nat.eqb_spec r T'); [lia | easy]. }
  induction I as [|T I IH]; cbn.
  - rewrite <- (expect_const (tosses t) 0). apply expect_ext. intros x.
    rewrite !later, Nat.eqb_refl by lia. cbn. lra.
  - rewrite <- IH. apply expect_ext. intros x. rewrite !later by lia.
    destruct (Nat.eqb_spec t T); [lia | lra].
Qed.

Theorem example : learning_example.
Proof.
  intros n k T share K. pose (u a := - distance k a 0).
  pose (m := {| buyers := n; orders := 2 ^ k; alpha := share; gain _ := u; loss _ _ _ _ := 0 |}).
  pose (h (x : nat -> bool) := play k T 1 (fun t a => u a + sign (x t))).
  assert (none : forall i, (i < n)%nat -> others m i (fun _ => 0) = 0).
  { intros. unfold others. rewrite (sum_ext _ _ (fun _ => 0)), sum_const; [ring|]. intros.
    now destruct (_ =? _). }
  assert (U : forall i a, (i < n)%nat -> effective m i a = u a).
  { intros. unfold effective, effective_utility. cbn [loss gain m]. rewrite none by trivial. ring. }
  assert (zero : u O = 0) by (unfold u, distance; rewrite hamming_self; cbn; lra).
  assert (range : forall a, -1 <= u a <= 0) by (intros a; generalize (distance_range k a 0);
    unfold u; lra).
  assert (noise : forall x t, reward (h x) t = u (bought (h x) t) + sign (x t)) by trivial.
  assert (model : in_model m).
  { repeat apply conj; trivial; [intros i a _ _; generalize (range a); cbn; lra | now right |].
    intros i s I _. unfold created. cbn [loss m]. rewrite none; trivial; lra. }
  exists m, (tosses T), (fun _ => h). split; [easy|]. split.
  2: { intros i x t I. rewrite noise, U by trivial. destruct (x t); cbn [sign]; lra. }
  do 3 (split; [easy|]). intros i I. exists O. split; trivial. split; [lra|]. split; [|split].
  - split; [generalize (Nat.pow_nonzero 2 k); lia|]. intros a _. rewrite !U, zero by trivial.
    generalize (div_nonneg 1 _ Rle_0_1 (lt_0_INR k K)). unfold is_close, u. lra.
  - exists (fun a => - u a). split; [intros a _; rewrite U by trivial; generalize (range a); lra|].
    intros t J. split.
    + intros x. split; [apply play_valid|]. rewrite noise. destruct (x t); cbn [sign]; lra.
    + intros stake _ known. rewrite <- (tosses_fair T t stake J).
      * apply expect_ext. intros x. rewrite noise, U by trivial. ring.
      * intros x y same. apply known.
        assert (B : forall r, (r <= t)%nat -> bought (h x) r = bought (h y) r).
        { intros r R. apply (f_equal (pick k T 1 r)), no_foresight. intros.
          now rewrite same by lia. }
        split; trivial. intros r R. now rewrite !noise, B, same by lia.
  - intros x. eexists. apply play_zooms.
Qed.
