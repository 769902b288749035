(** Algorithm 1 has a run on any rewards. It starts from [first], and activates the [preferred]
    orders before any others. *)

From Coq Require Import Classical_Prop.
From Gamecert Require Export BuyerHistories.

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
  Variables (k T : nat) (lambda : R) (first : nat) (preferred : list nat).

  Definition activate t h set :=
    let uncovered b :=
      if ClassicalDedekindReals.sig_not_dec (covered k T lambda h t set b) then false else true in
    match find uncovered (preferred ++ seq 0 (2 ^ k)) with Some b => b :: set | None => set end.

  Definition pick t (now : history * list nat) :=
    greatest (index T (fst now) t) (activate t (fst now) (snd now)).

  (** The history and the active set before round t. In it, an order a that was bought n times
      pays [pay t n set a], where the orders in [set] are active. *)
  Fixpoint state (pay : nat -> R -> list nat -> nat -> R) t : history * list nat :=
    match t with
    | O => (Build_history (fun _ => O) (fun _ => 0), [first])
    | S t =>
        let now := state pay t in let h := fst now in
        let a := pick t now in let set := activate t h (snd now) in
        ({| bought r := if r =? t then a else bought h r;
            reward r := if r =? t then pay t (pulls h t a) set a else reward h r |}, set)
    end.

  Definition play pay :=
    {| bought t := pick t (state pay t);
       reward t := let a := pick t (state pay t) in
                   pay t (pulls (fst (state pay t)) t a) (snd (state pay (S t))) a |}.

  Lemma no_foresight pay pay' t : (forall r n set a, (r < t)%nat ->
    pay r n set a = pay' r n set a) ->
    state pay t = state pay' t.
  Proof. induction t; intros H; cbn; trivial. now rewrite IHt, H by auto. Qed.

  Variable pay : nat -> R -> list nat -> nat -> R.
  Hypothesis valid : forall a, In a (first :: preferred) -> (a < 2 ^ k)%nat.

  Lemma remembers t a : let h := fst (state pay t) in
    pulls (play pay) t a = pulls h t a /\ total (play pay) t a = total h t a.
  Proof.
    assert (H : forall r, (r < t)%nat -> bought (play pay) r = bought (fst (state pay t)) r /\
                                        reward (play pay) r = reward (fst (state pay t)) r).
    { induction t; intros r R; [easy|]. cbn [state fst bought reward].
      destruct (Nat.eqb_spec r t) as [->|]; [easy | apply IHt; lia]. }
    split; [apply (f_equal INR), same_counts, H | apply sum_ext; now intros r [-> ->]%H].
  Qed.

  Lemma candidates b : In b (preferred ++ seq 0 (2 ^ k)) -> (b < 2 ^ k)%nat.
  Proof. intros [? | ?%in_seq]%in_app_or; [apply valid; now right | lia]. Qed.

  Lemma same_cover t set b :
    covered k T lambda (play pay) t set b <-> covered k T lambda (fst (state pay t)) t set b.
  Proof. unfold covered. now setoid_rewrite (fun a => proj1 (remembers t a)). Qed.

  Lemma play_pays t : let a := bought (play pay) t in
    reward (play pay) t = pay t (pulls (play pay) t a) (snd (state pay (S t))) a.
  Proof. intros a. now rewrite (proj1 (remembers t a)). Qed.

  Lemma play_prefers t earlier b later : let set := snd (state pay t) in
    preferred = earlier ++ b :: later -> Forall (covered k T lambda (play pay) t set) earlier ->
    ~ covered k T lambda (play pay) t set b -> snd (state pay (S t)) = b :: set.
  Proof.
    intros set order all N. cbn [state snd]. unfold activate. rewrite order. clear order.
    rewrite same_cover in N. fold set.
    induction all as [|c earlier C%same_cover _ IH]; cbn [app find];
      destruct ClassicalDedekindReals.sig_not_dec; tauto.
  Qed.

  Lemma active_orders t : snd (state pay t) <> [] /\ forall a, In a (snd (state pay t)) ->
    (a < 2 ^ k)%nat.
  Proof.
    induction t; cbn [state snd].
    - split; [easy|]. intros a [<-|[]]. apply valid. now left.
    - unfold activate. destruct find eqn:F; trivial. apply find_some in F as [B%candidates _].
      split; [easy|]. intros a [<-|]; [trivial | now apply IHt].
  Qed.

  Lemma play_valid t : (bought (play pay) t < 2 ^ k)%nat.
  Proof. apply (active_orders (S t)), greatest_is, (active_orders (S t)). Qed.

  Lemma play_zooms : zooms k T lambda (play pay) (fun t => snd (state pay t)).
  Proof.
    split; [exists first; split; trivial; apply (active_orders O); now left|]. intros t _.
    assert (I : forall a, index T (play pay) t a = index T (fst (state pay t)) t a).
    { intros. unfold index, sample_mean, radius. now destruct (remembers t a) as [-> ->]. }
    split; [|setoid_rewrite I; apply greatest_is, (active_orders (S t))].
    cbn [state snd]. unfold activate. destruct find as [b|] eqn:F.
    - apply find_some in F as [B%candidates F]. right. exists b. rewrite same_cover.
      destruct ClassicalDedekindReals.sig_not_dec; [easy|]. now repeat split.
    - left. split; trivial. intros b B. apply same_cover, NNPP.
      apply find_none with (x := b) in F; [|apply in_or_app; right; apply in_seq; lia].
      now destruct ClassicalDedekindReals.sig_not_dec.
  Qed.
End Learner.
